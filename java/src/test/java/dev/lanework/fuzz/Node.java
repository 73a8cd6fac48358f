package dev.lanework.fuzz;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A piece of source: a template whose holes, such as {@code $int}, are filled by children. Whatever keeps a kernel
 * finite and free of races lies within one template, so any node may be swapped for another of its sort.
 */
record Node(String sort, String template, List<Node> children) {
    static final String STATEMENT = "statement";
    static final String BLOCK = "block";
    private static final Pattern HOLE = Pattern.compile("\\$(\\w+)");

    /** Fills the holes from left to right, each with a node for the sort that it names. */
    static Node of(String sort, String template, Function<String, Node> filler) {
        Stream<String> holes = HOLE.matcher(template).results().map(hole -> hole.group(1));
        return new Node(sort, template, holes.map(filler).toList());
    }

    static Node leaf(String sort, String text) {
        return new Node(sort, text, List.of());
    }

    static Node block(List<Node> statements) {
        return new Node(BLOCK, "$statement\n".repeat(statements.size()), statements);
    }

    String text() {
        var rest = children.iterator();
        return HOLE.matcher(template).replaceAll(hole -> Matcher.quoteReplacement(rest.next().text()));
    }

    Node withChild(int index, Node child) {
        List<Node> changed = new ArrayList<>(children);
        changed.set(index, child);
        return new Node(sort, template, changed);
    }

    /** The outermost nodes of that sort below this one. */
    Stream<Node> nearest(String wanted) {
        return children.stream().flatMap(child -> child.sort.equals(wanted) ? Stream.of(child) : child.nearest(wanted));
    }
}
