package dev.lanework.fuzz;

/** The classes whose objects random kernels make, merge and read. */
public final class Values {
    private Values() {}

    /** Immutable, and so passed by value. */
    public record Pair(int count, float weight) {
        /** The sum, or this one if the other is null. */
        public Pair plus(Pair other) {
            return other == null ? this : new Pair(count + other.count, weight + other.weight);
        }

        /** A target for bound method references. */
        public int shift(int value) {
            return value + count;
        }
    }

    /** Mutable, so that its identity shows. */
    public static final class Box {
        public int count;
        public double sum;

        /** Starts the count there. */
        public Box(int count) {
            this.count = count;
        }

        /** Changes both fields, and returns the new count. */
        public int add(int value) {
            sum += value;
            return ++count;
        }

        /** Reads this one while another is under construction. */
        public Box copy() {
            Box copy = new Box(count + 1);
            copy.sum = sum - count;
            return copy;
        }

        @Override
        public String toString() {
            return "Box[" + count + ", " + sum + "]";
        }
    }

    /** Has three implementations, for calls that differ from lane to lane. */
    public sealed interface Shape {
        /** Differs in each class. */
        int measure(int value);

        /** A default method that calls a virtual one. */
        default int twice(int value) {
            return measure(measure(value));
        }
    }

    /** A shape of two ints. */
    public record Line(int slope, int offset) implements Shape {
        @Override
        public int measure(int value) {
            return slope * value + offset;
        }
    }

    /** A shape of one float. */
    public record Scaled(float factor) implements Shape {
        @Override
        public int measure(int value) {
            return (int) (value * factor);
        }
    }

    /** Shapes that are constants. */
    public enum Unit implements Shape {
        ONE, TWO;

        @Override
        public int measure(int value) {
            return value ^ ordinal();
        }
    }

    /** A linked list on the host. */
    public record Link(int value, Link next) {
        /** The sum of the first {@code count} values, or of all if there are fewer. */
        public int sumTo(int count) {
            int sum = 0;
            int left = count;
            for (Link link = this; link != null && left-- > 0; link = link.next) {
                sum += link.value;
            }
            return sum;
        }
    }
}
