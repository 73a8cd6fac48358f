package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.runOnce;
import static dev.lanework.harness.Differential.same;

import com.aparapi.Kernel;
import dev.lanework.harness.Probe;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Arrays, however they are reached. */
class ArrayTest {
    static int[] totals;

    static int[] powers(int x) {
        return new int[] {1, x, x * x, x * x * x};
    }

    static int[] counting(int length) {
        return IntStream.range(0, length).map(i -> i * 7 + 1).toArray();
    }

    @Test
    void stridesAndGathers() {
        same(() -> new Probe() {
            final int[] values = counting(4 * SIZE);

            protected long at(int id) {
                long strided = mix(values[2 * id], values[3 * id + 1], values[SIZE - 1 - id], values[id / 4]);
                return mix(strided, values[values[id] % SIZE], values[7], values[Math.max(id - 1, 0)]);
            }
        });
    }

    @Test
    void scatters() {
        same(() -> new Kernel() {
            final short[] strided = new short[3 * SIZE];
            final double[] reversed = new double[SIZE];
            final byte[] shuffled = new byte[SIZE];

            public void run() {
                int id = getGlobalId();
                strided[3 * id + 1] = (short) id;
                reversed[SIZE - 1 - id] = id;
                if (id % 3 > 0) shuffled[id * 7 % SIZE] = (byte) id;
            }
        });
    }

    @Test
    void rowAndColumnFromTheId() {
        same(() -> new Probe() {
            int width = 37;
            final int[] cells = counting(SIZE + 37);

            protected long at(int id) {
                int x = id % width, y = id / width;
                return x == 0 ? y : cells[y * width + x - 1] + cells[(y + 1) * width + x];
            }
        });
    }

    @Test
    void indexWrapsBackIntoRange() {
        same(() -> new Probe() {
            final int[] values = counting(SIZE);
            int huge = Integer.MAX_VALUE - 20;

            protected long at(int id) {
                return mix(values[id + huge - huge], values[(byte) id & 0xFF], values[(id + huge) & 511]);
            }
        });
    }

    @Test
    void localArrayStartsZeroedEachTime() {
        same(() -> new Probe() {
            protected long at(int id) {
                long sum = 0;
                for (int round = 0; round < 3; round++) {
                    float[] bins = new float[6];
                    bins[(id + round) % 6] += id + 1;
                    for (float bin : bins) sum = mix(sum, bits(bin));
                }
                return sum;
            }
        });
    }

    @Test
    void sortsALocalArray() {
        same(() -> new Probe() {
            protected long at(int id) {
                int[] values = new int[9];
                for (int at = 0; at < values.length; at++) {
                    int value = (id + 3) * (at + 5) % 23, slot = at;
                    for (; slot > 0 && values[slot - 1] > value; slot--) values[slot] = values[slot - 1];
                    values[slot] = value;
                }
                return mix(values[0], values[4], values[id % 9]);
            }
        });
    }

    @Test
    void localArraySizedByAField() {
        same(() -> new Probe() {
            int length;

            protected long at(int id) {
                long[] values = new long[length];
                for (int at = 1; at < values.length; at++) values[at] = values[at - 1] + id;
                return mix(out[id], values[id % length]);
            }
        }, (kernel, device) -> {
            for (int length : new int[] {3, 40, 1}) {
                kernel.length = length;
                runOnce(kernel, device);
            }
        });
    }

    @Test
    void localArraySizedByTheItem() {
        same(() -> new Probe() {
            protected long at(int id) {
                int[] values = new int[id % 8 + 1];
                values[values.length - 1] = id;
                return mix(values.length, values[0]);
            }
        });
    }

    @Test
    void localArrayOfTwoDimensions() {
        same(() -> new Probe() {
            protected long at(int id) {
                int[][] grid = new int[3][4];
                int[][] ragged = {{id}, {1, 2}};
                grid[id % 3][id % 4] = id;
                return mix(grid[1][id % 2], grid[2].length, ragged[id % 2].length, ragged[id % 2][0]);
            }
        });
    }

    @Test
    void returnedArraysAreDistinct() {
        same(() -> new Probe() {
            protected long at(int id) {
                int[] first = powers(id), second = powers(id + 2);
                first[1]++;
                return mix(first[id % 4], second[id % 4]);
            }
        });
    }

    @Test
    void localBuffersSwapRoundALoop() {
        same(() -> new Probe() {
            protected long at(int id) {
                int[] from = powers(id), to = new int[4];
                for (int step = 0; step < id % 5; step++) {
                    for (int at = 0; at < 4; at++) to[at] = from[at] + from[(at + 1) % 4];
                    int[] spare = from;
                    from = to;
                    to = spare;
                }
                return mix(from[0], to[3]);
            }
        });
    }

    @Test
    void arrayIsLocalForSomeItemsOnly() {
        same(() -> new Probe() {
            final int[] shared = counting(4);

            protected long at(int id) {
                return (id % 3 == 0 ? shared : powers(id))[id % 4];
            }
        });
    }

    @Test
    void cloneFillAndCopy() {
        same(() -> new Probe() {
            final int[] source = counting(6);

            protected long at(int id) {
                int[] copy = source.clone(), other = new int[6];
                Arrays.fill(other, id);
                copy[id % 6] = -1;
                System.arraycopy(copy, 0, copy, 1, id % 5);
                System.arraycopy(copy, 2, other, 0, 3);
                return mix(Arrays.hashCode(copy), Arrays.hashCode(other), Arrays.copyOf(other, 8)[id % 8]);
            }
        });
    }

    @Test
    void writesThroughParametersAndAliases() {
        same(() -> new Kernel() {
            final int[] even = new int[SIZE], odd = new int[SIZE];

            void set(int[] array, int at) { array[at] = at + 1; }

            public void run() {
                int[] chosen = getGlobalId() % 2 == 0 ? even : odd;
                set(chosen, getGlobalId());
            }
        });
    }

    @Test
    void twoFieldsHoldOneArray() {
        same(() -> new Probe() {
            int[] first = new int[SIZE], second = new int[SIZE];

            protected long at(int id) {
                first[id] += id;
                second[id] += 5;
                return mix(out[id], first[id]);
            }
        }, (kernel, device) -> {
            runOnce(kernel, device);
            kernel.second = kernel.first;
            runOnce(kernel, device);
            kernel.first = new int[SIZE + 9];
            runOnce(kernel, device);
        });
    }

    @Test
    void nullArrayThatIsNotTouched() {
        same(() -> new Probe() {
            int[] weights;

            protected long at(int id) {
                return mix(out[id], weights == null ? -1 : weights[id]);
            }
        }, (kernel, device) -> {
            runOnce(kernel, device);
            kernel.weights = counting(SIZE);
            runOnce(kernel, device);
            kernel.weights = null;
            runOnce(kernel, device);
        });
    }

    @Test
    void staticArray() {
        same(() -> new Kernel() {
            int[] result;

            public void run() {
                totals[getGlobalId()] += getGlobalId() * 2;
            }
        }, (kernel, device) -> {
            totals = new int[SIZE];
            runOnce(kernel, device);
            totals[5] += 1000;
            runOnce(kernel, device);
            kernel.result = totals;
        });
    }

    @Test
    void raggedAndNullRows() {
        same(() -> new Kernel() {
            final int[][] rows = IntStream.range(0, SIZE).mapToObj(i -> i % 6 == 1 ? null : new int[i % 23])
                    .toArray(int[][]::new);

            public void run() {
                int[] row = rows[getGlobalId()];
                for (int at = 0; row != null && at < row.length; at++) row[at] = getGlobalId() * 100 + at;
            }
        });
    }

    @Test
    void repeatedRowsAreOneArray() {
        same(() -> new Probe() {
            final long[] row = new long[SIZE];
            final long[][] rows = {row, new long[SIZE], row};

            protected long at(int id) {
                rows[0][id] += id;
                rows[id % 3][id] += 7;
                return mix(rows[2][id], row[id]);
            }
        });
    }

    @Test
    void rowIsReplacedBetweenCalls() {
        same(() -> new Kernel() {
            final float[][] rows = new float[5][21];

            public void run() {
                rows[getGlobalId(1)][getGlobalId(0)] += rows[getGlobalId(1)].length;
            }
        }, (kernel, device) -> {
            kernel.execute(device.createRange2D(21, 5));
            kernel.rows[3] = new float[50];
            kernel.execute(device.createRange2D(21, 5));
        });
    }

    @Test
    void threeDimensions() {
        same(() -> new Kernel() {
            final double[][][] cube = {new double[3][19], {new double[19], null, new double[25]}};

            public void run() {
                double[] row = cube[getGlobalId(2)][getGlobalId(1)];
                if (row != null) row[getGlobalId(0)] = getGlobalId(0) + getGlobalId(1) / 8.0 + row.length;
            }
        }, (kernel, device) -> {
            kernel.execute(device.createRange3D(19, 3, 2));
        });
    }

    @Test
    void fewItemsWithLongLoops() {
        same(() -> new Kernel() {
            final float[] data = new float[3 * 20_000];

            public void run() {
                for (int at = getGlobalId() * 20_000; at < (getGlobalId() + 1) * 20_000; at++) data[at] += at;
            }
        }, (kernel, device) -> {
            kernel.execute(device.createRange(3));
        });
    }
}
