package dev.lanework.kernels;

import static dev.lanework.harness.Differential.fails;

import com.aparapi.Kernel;
import org.junit.jupiter.api.Test;

class FailureAfterBarrierTest {
    @Test
    void oneThatIsNotFirstInItsGroup() {
        fails(NegativeArraySizeException.class, () -> new Kernel() {
            final int[] lengths = new int[256];
            int size;

            {
                lengths[77] = -3;
            }

            @Override
            public void run() {
                localBarrier();
                size = new int[lengths[getGlobalId()] % 4 + 2].length;
            }
        }, (kernel, device) -> kernel.execute(device.createRange(256, 64)));
    }
}
