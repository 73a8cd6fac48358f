package dev.lanework.kernels;

import static dev.lanework.harness.Differential.same;

import dev.lanework.harness.Probe;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

/** Methods of the JDK whose own bytecode does not compile as it stands. */
class JdkUtilityTest {
    static final class Counter implements Cloneable {
        int count;
        final int[] shared = {1, 2};

        Counter copy() {
            try {
                return (Counter) clone();
            } catch (CloneNotSupportedException e) {
                throw new AssertionError(e);
            }
        }
    }

    @Test
    void clonesAreShallow() {
        same(() -> new Probe() {
            protected long at(int id) {
                Counter first = new Counter();
                first.count = id;
                Counter second = first.copy();
                second.count++;
                second.shared[0] = -id;
                return mix(first.count, second.count, first.shared[0]);
            }
        });
    }

    @Test
    void sortsAndSearches() {
        same(() -> new Probe() {
            protected long at(int id) {
                int[] ints = {id % 7, 5, id % 11, -id, 3, id % 2};
                float[] floats = {0f, Float.NaN, id % 5 - 2, -0f, 1};
                Arrays.sort(ints);
                Arrays.sort(floats);
                return mix(Arrays.hashCode(ints), Arrays.hashCode(floats), Arrays.binarySearch(ints, 5));
            }
        });
    }

    @Test
    void comparesArrays() {
        same(() -> new Probe() {
            protected long at(int id) {
                long[] longs = {1, id % 2, id % 3};
                double[] doubles = {Double.NaN, id % 2 == 0 ? 0.0 : -0.0};
                return mix(Arrays.mismatch(longs, new long[] {1, 0, 0}), Arrays.compare(longs, 1, 3, longs, 0, 2),
                        bit(Arrays.equals(doubles, new double[] {Double.NaN, 0})));
            }
        });
    }

    @Test
    void buildsStringsThatItReads() {
        same(() -> new Probe() {
            protected long at(int id) {
                String text = "n" + id + ':' + (id % 2 == 0) + Long.toString(-3L * id);
                return mix(text.length(), text.charAt(text.length() / 2), Integer.toString(id).length());
            }
        });
    }
}
