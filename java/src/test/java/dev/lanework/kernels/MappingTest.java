package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.onCompiledDevices;
import static dev.lanework.harness.Differential.runOnce;
import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.lanework.harness.Probe;
import org.junit.jupiter.api.Test;

/** Programs often give a mapped method a body that only returns zero. */
class MappingTest {
    static final class Mapped extends Probe {
        @OpenCLMapping(mapTo = "mul_hi")
        int high(int x, int y) {
            return 0;
        }

        @OpenCLMapping(mapTo = "native_sqrt")
        static float root(float x) {
            return 0;
        }

        @OpenCLMapping(mapTo = "copysign")
        double signed(double magnitude, double sign) {
            return 0;
        }

        @OpenCLMapping(mapTo = "no_such_function")
        int twice(int x) {
            return 2 * x;
        }

        protected long at(int id) {
            return mix(high(id << 20, -123456789), bits(root(id)), bits(signed(3, id - 500)), twice(id));
        }
    }

    @Test
    void aKnownBuiltInReplacesTheBody() {
        onCompiledDevices(device -> {
            Mapped kernel = new Mapped();
            runOnce(kernel, device);
            for (int id = 0; id < SIZE; id++) {
                assertEquals(Probe.mix((long) (id << 20) * -123456789 >> 32, Probe.bits((float) Math.sqrt(id)),
                        Probe.bits(id < 500 ? -3 : 3), 2 * id), kernel.out[id]);
            }
        });
    }
}
