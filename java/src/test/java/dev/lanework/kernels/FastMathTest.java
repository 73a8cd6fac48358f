package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.everywhere;
import static dev.lanework.harness.Differential.fails;
import static dev.lanework.harness.Differential.runOnce;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.aparapi.Kernel;
import dev.lanework.FastMath;
import org.junit.jupiter.api.Test;

class FastMathTest {
    @FastMath
    static class Relaxed extends Kernel {
        final float[] out = new float[SIZE];
        int[] quotients = new int[SIZE];

        static float formula(int id) {
            float x = id * 0.01f + 0.3f;
            return 1 / (float) Math.sqrt(x * x + 1) + (float) Math.exp(-x) / x + (float) Math.pow(x, x / 8);
        }

        @Override
        public void run() {
            int id = getGlobalId();
            out[id] = formula(id);
            quotients[id] = Integer.MAX_VALUE / (id + 1);
        }
    }

    @Test
    void floatsStayCloseAndIntegersExact() {
        everywhere(device -> {
            Relaxed kernel = new Relaxed();
            runOnce(kernel, device);
            for (int id = 0; id < SIZE; id++) {
                assertEquals(Relaxed.formula(id), kernel.out[id], 8 * Math.ulp(Relaxed.formula(id)));
                assertEquals(Integer.MAX_VALUE / (id + 1), kernel.quotients[id]);
            }
        });
    }

    @Test
    void checksStay() {
        fails(ArrayIndexOutOfBoundsException.class, () -> {
            Relaxed kernel = new Relaxed();
            kernel.quotients = new int[SIZE - 1];
            return kernel;
        });
    }
}
