package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.same;

import dev.lanework.harness.Probe;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An address from an index that wraps, and is never used, must not serve as the base of another. */
class WrappedIndexTest {
    @Test
    void aWrappedIndexThatIsNeverUsed() {
        same(() -> new Probe() {
            final int[] data = IntStream.range(0, SIZE).toArray();
            final int[] counts = data.clone();
            final boolean[] flags = new boolean[4];

            protected long at(int id) {
                long sum = 0;
                for (int i = 0; i <= (data[id] & 3); i++) {
                    if (flags[i]) {
                        sum += counts[id + Integer.MAX_VALUE - 2];
                    }
                }
                if (sum == 0 && id % 3 != 0) {
                    sum = counts[id];
                }
                return sum;
            }
        });
    }
}
