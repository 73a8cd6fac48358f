import dev.lanework.harness.Probe;
import java.util.function.IntUnaryOperator;

/** Java 8 source, whose bytecode differs between compilers and targets. */
public class Classic extends Probe {
    enum Kind { LOW, MIDDLE, HIGH }

    interface Source {
        long next();

        default long skip() {
            next();
            return next();
        }
    }

    /** Reaches private members: through accessor methods before Java 11, and directly since. */
    private class Generator implements Source {
        private long state;

        private Generator(long seed) {
            state = seed;
        }

        public long next() {
            return state = state * multiplier + offset();
        }
    }

    private long multiplier = 6364136223846793005L;
    private final Kind[] kinds = {Kind.HIGH, Kind.LOW, Kind.MIDDLE};
    private final IntUnaryOperator held = x -> x ^ (int) multiplier;

    private int offset() {
        return getGlobalId() | 1;
    }

    protected long at(int id) {
        assert id >= 0 : "id " + id;
        Generator generator = new Generator(id);
        IntUnaryOperator made = x -> x * id + offset();
        double total = 0;
        outer:
        for (Kind kind : kinds) {
            for (int step = 0; step < id % 6; step++) {
                try {
                    switch (kind) {
                        case LOW: total += generator.skip() >>> 40; break;
                        case HIGH: if (step == 3) continue outer;
                        default: total -= made.applyAsInt(step) / (id % 4);
                    }
                } catch (ArithmeticException e) {
                    if (id % 8 == 0) break outer;
                } finally {
                    generator.state++;
                }
            }
        }
        return mix(bits(total), generator.state, held.applyAsInt(id));
    }
}
