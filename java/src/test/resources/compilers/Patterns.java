import dev.lanework.harness.Probe;

/** Java 21 source: pattern switches and record patterns, which go through invokedynamic. */
public class Patterns extends Probe {
    enum Side { LEFT, RIGHT }

    sealed interface Shape {}

    record Point(int x, int y) {}

    record Circle(Point centre, double radius) implements Shape {}

    record Box(Point corner, Side side) implements Shape {}

    private final Shape[] shapes = {new Circle(new Point(1, 2), 3), null, new Box(new Point(4, 5), Side.LEFT)};

    protected long at(int id) {
        Shape shape = id % 4 < 3 ? shapes[id % 4] : new Box(new Point(id, id % 7), Side.RIGHT);
        long bySide = switch (id % 3 == 0 ? null : id % 3 == 1 ? Side.LEFT : Side.RIGHT) {
            case null -> 1;
            case LEFT -> 2;
            case Side other -> 3 + other.ordinal();
        };
        return mix(bySide, switch (shape) {
            case null -> -1;
            case Circle(Point(var x, var y), double radius) -> bits(radius * x + y + id);
            case Box box when box.corner().y() == 0 -> -2;
            case Box(Point corner, Side side) -> corner.x() + side.ordinal();
        });
    }
}
