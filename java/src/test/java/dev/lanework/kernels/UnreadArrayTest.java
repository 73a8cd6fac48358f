package dev.lanework.kernels;

import static dev.lanework.harness.Differential.everywhere;
import static dev.lanework.harness.Differential.failureOf;
import static dev.lanework.harness.Differential.same;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** An array that is wholly overwritten is not uploaded. Any element that is not written must keep its value. */
class UnreadArrayTest {
    private static final int WIDTH = 320;
    private static final int HEIGHT = 256;
    private static final int CELLS = WIDTH * HEIGHT;

    static final class Pairs extends Kernel {
        final int[] out = IntStream.range(0, 2 * CELLS).map(i -> -i - 1).toArray();
        final int[] divisors = IntStream.range(0, CELLS).map(i -> 1).toArray();
        int pitch = WIDTH;
        int second = 1;

        @Override
        public void run() {
            int cell = getGlobalId(1) * pitch + getGlobalId(0);
            out[2 * cell] = cell;
            out[2 * cell + second] = cell / divisors[cell];
        }
    }

    private static void compare(int width, int height, int pitch, int second) {
        same(Pairs::new, (kernel, device) -> {
            kernel.pitch = pitch;
            kernel.second = second;
            kernel.execute(device.createRange2D(width, height));
        });
    }

    @Test
    void tilingsAndNearMisses() {
        compare(WIDTH, HEIGHT, WIDTH, 1);
        compare(WIDTH, HEIGHT, WIDTH, 0);
        compare(WIDTH - 1, HEIGHT, WIDTH, 1);
        compare(WIDTH, HEIGHT - 1, WIDTH, 1);
    }

    @Test
    void aStoreThatSomeWorkItemsSkip() {
        same(() -> new Kernel() {
            final int[] out = IntStream.range(0, CELLS).map(i -> -i - 1).toArray();

            @Override
            public void run() {
                if (getGlobalId() % 1000 != 7) {
                    out[getGlobalId()] = 1;
                }
            }
        }, (kernel, device) -> kernel.execute(device.createRange(CELLS)));
    }

    @Test
    void aFailureLeavesOldValues() {
        everywhere(device -> {
            Pairs kernel = new Pairs();
            kernel.divisors[500] = 0;
            failureOf(() -> kernel.execute(device.createRange2D(WIDTH, HEIGHT)));
            assertEquals(500, kernel.out[1000]);
            assertEquals(-1002, kernel.out[1001]);
            assertTrue(IntStream.range(0, 2 * CELLS).allMatch(i -> kernel.out[i] == i / 2 || kernel.out[i] == -i - 1));
        });
    }
}
