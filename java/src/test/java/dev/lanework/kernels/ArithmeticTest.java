package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.runOnce;
import static dev.lanework.harness.Differential.same;

import com.aparapi.Kernel;
import dev.lanework.harness.PairProbe;
import dev.lanework.harness.Probe;
import org.junit.jupiter.api.Test;

/** Every primitive operation, on every pair of awkward values. */
class ArithmeticTest {
    @Test
    void intOperators() {
        same(() -> new PairProbe() {
            protected void probe() {
                keep(i + j); keep(i - j); keep(i * j); keep(-i); keep(~i); keep(i & j); keep(i | j); keep(i ^ j);
                keep(i << j); keep(i >> j); keep(i >>> j);
                keep(j == 0 ? 0 : i / j); keep(j == 0 ? 0 : i % j);
                keep(i < j); keep(i <= j); keep(i == j); keep(i != j); keep(i >= j); keep(i > j);
            }
        });
    }

    @Test
    void longOperators() {
        same(() -> new PairProbe() {
            protected void probe() {
                keep(l + m); keep(l - m); keep(l * m); keep(-l); keep(~l); keep(l & m); keep(l | m); keep(l ^ m);
                keep(l << j); keep(l >> j); keep(l >>> j); keep(l << m); keep(i >> m);
                keep(m == 0 ? 0 : l / m); keep(m == 0 ? 0 : l % m);
                keep(l < m); keep(l <= m); keep(l == m); keep(l > m);
            }
        });
    }

    @Test
    void floatOperators() {
        same(() -> new PairProbe() {
            protected void probe() {
                keep(f + g); keep(f - g); keep(f * g); keep(f / g); keep(f % g); keep(-f); keep(0f - f); keep(f + 0f);
                keep(f < g); keep(f <= g); keep(f == g); keep(f != g); keep(f >= g); keep(f > g); keep(!(f < g));
            }
        });
    }

    @Test
    void doubleOperators() {
        same(() -> new PairProbe() {
            protected void probe() {
                keep(d + e); keep(d - e); keep(d * e); keep(d / e); keep(d % e); keep(-d); keep(d * 0); keep(d / 3);
                keep(d < e); keep(d <= e); keep(d == e); keep(d != e); keep(d >= e); keep(d > e); keep(!(d >= e));
            }
        });
    }

    @Test
    void conversions() {
        same(() -> new PairProbe() {
            protected void probe() {
                keep((byte) i); keep((short) i); keep((char) i); keep((long) i); keep((float) i); keep((double) i);
                keep((int) l); keep((float) l); keep((double) l);
                keep((int) f); keep((long) f); keep((double) f); keep((byte) f); keep((char) f);
                keep((int) d); keep((long) d); keep((float) d); keep((short) d);
            }
        });
    }

    @Test
    void divisionByConstants() {
        same(() -> new PairProbe() {
            protected void probe() {
                keep(i / 7); keep(i % 7); keep(i / -8); keep(i % 8); keep(i / -1); keep(i % -1);
                keep(i / Integer.MIN_VALUE);
                keep(l / 10); keep(l % 10); keep(l / -1); keep(l % -1); keep(l / (1L << 40)); keep(l % Long.MIN_VALUE);
            }
        });
    }

    @Test
    void divisionByAValueThatAllItemsShare() {
        same(() -> new Probe() {
            int divisor;

            protected long at(int id) {
                int wide = id * 0x9E3779B9;
                return mix(out[id], mix(wide / divisor, wide % divisor, id / divisor, id % divisor));
            }
        }, (kernel, device) -> {
            for (int divisor : new int[] {1, -1, 3, 7, 16, -17, 1000, Integer.MAX_VALUE, Integer.MIN_VALUE}) {
                kernel.divisor = divisor;
                runOnce(kernel, device);
            }
        });
    }

    @Test
    void overflowIsNeverAssumedAway() {
        same(() -> new PairProbe() {
            protected void probe() {
                keep(i + 1 > i); keep(i * i < 0); keep(i * 4 / 4); keep(i * i >> 18); keep(Math.abs(i) < 0);
                keep(l + 1 > l); keep(l - m < 0); keep((long) (i + j)); keep((long) i * 1000 + i % 997);
                keep((long) i * j);
            }
        });
    }

    @Test
    void productsAreRoundedBeforeAdding() {
        same(() -> new Probe() {
            protected long at(int id) {
                float x = 1.1f + id / 7f, square = x * x;
                double y = 1.1 + id / 7.0;
                return mix(bits(x * x - square), bits(x * (x + 1) - 3.3f), bits(y * y - 1.21), bits(mad(y, y, -y)));
            }
        });
    }

    @Test
    void sumsKeepTheirOrder() {
        same(() -> new Probe() {
            protected long at(int id) {
                float sum = 0;
                for (int term = 1; term < 100; term++) sum += (term % 2 == 0 ? 1e6f : 1f) / (id + term);
                return bits(sum);
            }
        });
    }

    @Test
    void wideLiterals() {
        same(() -> new PairProbe() {
            protected void probe() {
                keep(0.1); keep(-0.3333333333333334); keep(Double.MIN_VALUE); keep(-0.0);
                keep(Double.NEGATIVE_INFINITY);
                keep(0x80000000L); keep(0x12345678_FEDCBA98L); keep(Long.MIN_VALUE); keep(Float.MIN_VALUE);
                keep(Float.NaN);
            }
        });
    }

    @Test
    void wideIncrements() {
        same(() -> new Probe() {
            protected long at(int id) {
                int total = id;
                for (int step = 0; step < 4000; step += 300) total -= 129;
                total += 32767;
                total -= 32768;
                return total;
            }
        });
    }

    @Test
    void narrowArraysAndCompoundAssignment() {
        same(() -> new Kernel() {
            final boolean[] flags = new boolean[SIZE];
            final byte[] bytes = new byte[SIZE];
            final char[] chars = new char[SIZE];
            final short[] shorts = new short[SIZE];
            final long[] longs = new long[SIZE];
            final double[] doubles = new double[SIZE];

            public void run() {
                int id = getGlobalId();
                flags[id] ^= id % 3 == 0;
                bytes[id] += (byte) id;
                chars[id] -= (char) (id * 77);
                shorts[id] = (short) (chars[id]++ * 3);
                longs[id] = doubles[id]++ > 0 ? 0 : (bytes[id] & 0xFF) - 8 + bytes[id] + chars[id] + shorts[id];
                doubles[id] *= longs[id]--;
            }
        });
    }
}
