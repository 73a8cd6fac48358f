package dev.lanework.fuzz;

import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Makes a tree smaller while it stays interesting. From the top down, each node is replaced by the simplest of its
 * sort or by one from within it; this repeats until a sweep changes nothing.
 */
final class Shrinker {
    private final Predicate<Node> interesting;

    private Shrinker(Predicate<Node> interesting) {
        this.interesting = interesting;
    }

    static Node shrink(Node root, Predicate<Node> interesting) {
        Node smaller = new Shrinker(interesting).sweep(root, UnaryOperator.identity());
        return smaller.equals(root) ? root : shrink(smaller, interesting);
    }

    /** `inPlace` gives the whole tree with its argument in the place of `node`. */
    private Node sweep(Node node, UnaryOperator<Node> inPlace) {
        int length = node.text().length();
        for (Node candidate : candidates(node)) {
            if (candidate.text().length() < length && interesting.test(inPlace.apply(candidate))) {
                return sweep(candidate, inPlace);
            }
        }
        Node current = node;
        // Last first, so that a variable's uses go before its declaration.
        for (int i = node.children().size() - 1; i >= 0; i--) {
            Node parent = current;
            int index = i;
            Node child = sweep(parent.children().get(i), other -> inPlace.apply(parent.withChild(index, other)));
            current = parent.withChild(i, child);
        }
        return current;
    }

    /** A statement may give way to the contents of one of its blocks. */
    private static List<Node> candidates(Node node) {
        Stream<Node> inner = switch (node.sort()) {
            case Node.STATEMENT -> node.nearest(Node.BLOCK);
            case Node.BLOCK -> Stream.of(Node.block(List.of()));
            default -> node.nearest(node.sort());
        };
        return Stream.concat(Stream.ofNullable(Expressions.simplest(node.sort())), inner).toList();
    }
}
