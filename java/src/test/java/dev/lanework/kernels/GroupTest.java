package dev.lanework.kernels;

import static dev.lanework.harness.Differential.everywhere;
import static dev.lanework.harness.Differential.same;
import static dev.lanework.harness.Differential.sameInGroups;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.aparapi.Kernel;
import dev.lanework.harness.Probe;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ids, passes, local memory and barriers. */
class GroupTest {
    static final class Ids extends Kernel {
        final long[] seen = new long[12 * 10 * 6];

        public void run() {
            int at = (getGlobalId(2) * getGlobalSize(1) + getGlobalId(1)) * getGlobalSize() + getGlobalId();
            long digest = Probe.mix(getLocalId(), getGroupId(), getLocalSize(), getNumGroups());
            for (int dimension = 0; dimension < 3; dimension++) {
                digest = Probe.mix(digest, getLocalId(dimension), getGroupId(dimension), getLocalSize(dimension));
                digest = Probe.mix(digest, getNumGroups(dimension), getGlobalSize(dimension));
            }
            seen[at] += digest;
        }
    }

    static final class Reduction extends Kernel {
        @Local int[] partial;
        int[] sums;

        public void run() {
            int me = getLocalId();
            partial[me] += getGlobalId();
            for (int stride = 1; stride < getLocalSize(); stride *= 2) {
                localBarrier();
                if (me % (2 * stride) == 0 && me + stride < getLocalSize()) partial[me] += partial[me + stride];
            }
            if (me == 0) sums[getGroupId()] = partial[0];
        }
    }

    @Test
    void idsAgreeWithTheirDefinitions() {
        everywhere(device -> {
            int[][] seen = new int[12 * 10 * 6][9];
            new Kernel() {
                public void run() {
                    int[] row = seen[(getGlobalId(2) * 10 + getGlobalId(1)) * 12 + getGlobalId(0)];
                    for (int dimension = 0; dimension < 3; dimension++) {
                        row[dimension] = getLocalId(dimension);
                        row[3 + dimension] = getGroupId(dimension);
                        row[6 + dimension] = getNumGroups(dimension);
                    }
                }
            }.execute(device.createRange3D(12, 10, 6, 4, 5, 3));
            for (int at = 0; at < seen.length; at++) {
                int x = at % 12, y = at / 12 % 10, z = at / 120;
                assertArrayEquals(new int[] {x % 4, y % 5, z % 3, x / 4, y / 5, z / 3, 3, 2, 2}, seen[at]);
            }
        });
    }

    @Test
    void idsOfEveryShape() {
        same(Ids::new, (kernel, device) -> kernel.execute(device.createRange(720, 48)));
        same(Ids::new, (kernel, device) -> kernel.execute(device.createRange2D(40, 18, 20, 3)));
        same(Ids::new, (kernel, device) -> kernel.execute(device.createRange3D(12, 10, 6, 1, 2, 6)));
        same(Ids::new, (kernel, device) -> kernel.execute(device.createRange3D(12, 10, 6)));
    }

    @Test
    void eachPassSeesTheWholeOfTheLast() {
        same(() -> new Kernel() {
            final int[] cells = IntStream.range(0, 2 * 67).toArray();

            public void run() {
                int from = getPassId() % 2 * 67, id = getGlobalId();
                cells[67 - from + id] = cells[from + (id + 31) % 67] * 31 + getPassId();
            }
        }, (kernel, device) -> {
            kernel.execute(device.createRange(67), 500);
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 7, 16, 33, 256})
    void reductionInZeroedLocalMemory(int localSize) {
        everywhere(device -> {
            Reduction kernel = new Reduction();
            kernel.partial = new int[localSize];
            kernel.sums = new int[3];
            kernel.execute(device.createRange(3 * localSize, localSize));
            for (int group = 0; group < 3; group++) {
                assertEquals(IntStream.range(group * localSize, (group + 1) * localSize).sum(), kernel.sums[group]);
            }
            assertArrayEquals(new int[localSize], kernel.partial);
        });
    }

    @Test
    void returnedItemsCountAsArrived() {
        everywhere(device -> {
            Probe kernel = new Probe() {
                final int[] tile_$local$ = new int[20];

                protected long at(int id) {
                    tile_$local$[getLocalId()] = id;
                    if (id % 3 == 0) return -1;
                    localBarrier();
                    if (id % 3 == 1) return -2;
                    localGlobalBarrier();
                    return tile_$local$[19 - getLocalId()];
                }
            };
            kernel.execute(device.createRange(60, 20));
            for (int id = 0; id < 60; id++) {
                assertEquals(id % 3 == 2 ? id / 20 * 20 + 19 - id % 20 : -1 - id % 3, kernel.out[id]);
            }
        });
    }

    @Test
    void barrierOrdersGlobalArrays() {
        sameInGroups(96, 24, () -> new Probe() {
            final int[] staged = new int[96];

            protected long at(int id) {
                staged[id] = id * id;
                globalBarrier();
                return staged[getGroupId() * 24 + (getLocalId() + 5) % 24];
            }
        });
    }

    @Test
    void stateSurvivesABarrierInACallee() {
        sameInGroups(72, 18, () -> new Probe() {
            @Local final long[] exchange = new long[18];
            int calls;

            record Pair(long mine, long theirs) {}

            long swap(long value) {
                calls++;
                exchange[getLocalId()] = value;
                localBarrier();
                long other = exchange[17 - getLocalId()];
                localBarrier();
                return other;
            }

            protected long at(int id) {
                int[] kept = {id, 2 * id, 0};
                Pair pair = new Pair(id, swap(id));
                kept[id % 3]++;
                return mix(swap(pair.theirs() + 1), pair.mine(), kept[id % 2], calls);
            }
        });
    }

    @Test
    void groupsPassDifferentNumbersOfBarriers() {
        sameInGroups(60, 12, () -> new Probe() {
            @Local final int[] ring = new int[12];

            protected long at(int id) {
                int value = id;
                for (int turn = 0; turn < getGroupId(); turn++) {
                    ring[getLocalId()] = value;
                    localBarrier();
                    value += ring[(getLocalId() + 1) % 12];
                    localBarrier();
                }
                return value;
            }
        });
    }

    @Test
    void tileOfTwoDimensionsChangesSize() {
        same(() -> new Kernel() {
            @Local int[][] tile;
            final int[] cells = new int[16 * 16];

            public void run() {
                int x = getLocalId(0), y = getLocalId(1), cell = getGlobalId(1) * 16 + getGlobalId(0);
                tile[y][x] = cells[cell] + cell;
                localBarrier();
                cells[cell] = tile[x][y];
            }
        }, (kernel, device) -> {
            for (int side = 2; side <= 8; side *= 2) {
                kernel.tile = new int[side][side];
                kernel.execute(device.createRange2D(16, 16, side, side));
            }
        });
    }

    @Test
    void localArraysOfMixedWidths() {
        sameInGroups(30, 5, () -> new Probe() {
            @Local final byte[] bytes = new byte[5];
            @Local final double[] doubles = new double[5];
            @Local final char[] chars = new char[5];

            protected long at(int id) {
                bytes[getLocalId()] = (byte) -id;
                doubles[getLocalId()] = id / 3.0;
                chars[getLocalId()] = (char) -id;
                localBarrier();
                return mix(bytes[(id + 1) % 5], bits(doubles[(id + 2) % 5]), chars[(id + 3) % 5]);
            }
        });
    }
}
