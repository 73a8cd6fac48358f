package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.runOnce;
import static dev.lanework.harness.Differential.same;

import com.aparapi.Kernel;
import dev.lanework.harness.Probe;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Branches, loops and switches on which neighbouring work-items disagree. */
@SuppressWarnings("fallthrough")
class ControlFlowTest {
    enum Season { SPRING, SUMMER, AUTUMN, WINTER }

    @Test
    void compoundConditions() {
        same(() -> new Probe() {
            protected long at(int id) {
                boolean a = (id & 1) != 0, b = (id & 2) != 0, c = (id & 4) != 0, d = (id & 8) != 0, e = id % 32 > 15;
                int result = 0;
                if (a || b && c) result += 1;
                if ((a || b) && !(c && d) || e) result += 2;
                if (a && b && c && d) return result + 4;
                return (e ? a || d : b && !c) ? result + 8 : result;
            }
        });
    }

    @Test
    void shortCircuitGuardsAnAccess() {
        same(() -> new Probe() {
            final int[] few = {3, 0, 5};

            protected long at(int id) {
                return id < few.length && few[id] != 0 && 100 / few[id] > 25 ? 1 : id;
            }
        });
    }

    @Test
    void loopsOfUnevenLength() {
        same(() -> new Probe() {
            protected long at(int id) {
                long value = id + 1;
                int steps = 0;
                while (value != 1) {
                    value = value % 2 == 0 ? value / 2 : 3 * value + 1;
                    steps++;
                }
                return steps;
            }
        });
    }

    @Test
    void doWhile() {
        same(() -> new Probe() {
            protected long at(int id) {
                int rest = id, digits = 0;
                do {
                    digits = digits * 10 + rest % 3;
                    rest /= 3;
                } while (rest > 0);
                return digits;
            }
        });
    }

    @Test
    void labelledJumps() {
        same(() -> new Probe() {
            protected long at(int id) {
                int sum = 0, i = 0;
                outer:
                while (++i < 12) {
                    if ((i + id) % 3 == 0) continue;
                    int j = id % 9 + 2;
                    while (--j > 0 && sum < 400) {
                        if (j == i) continue outer;
                        if (i * j == id % 64) break outer;
                        if (i + j == 11) break;
                        sum += i * j;
                    }
                    sum++;
                }
                return sum * 16 + i;
            }
        });
    }

    @Test
    void labelledBlock() {
        same(() -> new Probe() {
            protected long at(int id) {
                int result = 1;
                block: {
                    if (id % 2 == 0) break block;
                    result += id;
                    if (id % 3 == 0) break block;
                    result *= 7;
                }
                return result;
            }
        });
    }

    @Test
    void returnFromThreeLoopsDeep() {
        same(() -> new Probe() {
            protected long at(int id) {
                for (int a = 1; a < 9; a++) {
                    for (int b = a; b < 11; b++) {
                        for (int c = b; c < 13; c++) {
                            if (a * b * c == id) return a * 10_000 + b * 100 + c;
                        }
                    }
                }
                return -1;
            }
        });
    }

    @Test
    void uniformCounterLeavesADivergentLoop() {
        same(() -> new Probe() {
            protected long at(int id) {
                int counter = 0;
                while (counter < 40 && (id * 31 + counter * counter) % 17 != 0) counter++;
                return counter;
            }
        });
    }

    @Test
    void uniformLoopUnderADivergentBranch() {
        same(() -> new Probe() {
            int rounds = 9;

            protected long at(int id) {
                long sum = id;
                if (id % 5 > 2) {
                    for (int round = 0; round < rounds; round++) sum = round % 2 == 0 ? sum * 3 : sum + round;
                }
                return sum;
            }
        });
    }

    @Test
    void loopThatNoItemEntersNeverEnds() {
        same(() -> new Probe() {
            int stride;

            protected long at(int id) {
                int at = id;
                while (at > SIZE) at += stride;
                return at;
            }
        });
    }

    @Test
    void variablesSwapRoundALoop() {
        same(() -> new Probe() {
            protected long at(int id) {
                int a = id, b = 1, c = -id;
                for (int turn = 0; turn < id % 7; turn++) {
                    int first = a;
                    a = b;
                    b = c;
                    c = first;
                }
                return mix(a, b, c);
            }
        });
    }

    @Test
    void storeAfterASearch() {
        same(() -> new Kernel() {
            final float[] posts = {3f, 11.5f, 12.75f, 400f, 1001f};
            final int[] nearest = IntStream.range(0, SIZE).toArray();

            public void run() {
                int found = -1;
                float best = 2.5f;
                for (int post = 0; post < posts.length; post++) {
                    float gap = Math.abs(posts[post] - getGlobalId());
                    if (gap < best) {
                        best = gap;
                        found = post;
                    }
                }
                if (found >= 0) nearest[getGlobalId()] = -found;
            }
        });
    }

    @Test
    void forEach() {
        same(() -> new Probe() {
            final int[][] rows = {{1, 2, 3}, {}, {50, 60}};

            protected long at(int id) {
                long sum = 0;
                for (int[] row : rows) {
                    for (int value : row) {
                        if (value == id % 64) break;
                        sum = sum * 3 + value;
                    }
                }
                return sum;
            }
        });
    }

    @Test
    void denseSwitchFallsThrough() {
        same(() -> new Probe() {
            protected long at(int id) {
                int result = 0;
                switch (id % 9 - 2) {
                    case -1: result += 1;
                    case 0: result += 10; break;
                    default: result += 100;
                    case 2: case 3: result += 1000; break;
                    case 4: return -4;
                }
                return result;
            }
        });
    }

    @Test
    void sparseSwitch() {
        same(() -> new Probe() {
            protected long at(int id) {
                switch (id % 4 == 0 ? id * 1000 : id == 7 ? Integer.MIN_VALUE : -id) {
                    case Integer.MIN_VALUE: return 1;
                    case -501: return 2;
                    case 4000: return 3;
                    case 1_000_000: return 4;
                    default: return 5;
                }
            }
        });
    }

    @Test
    void switchInALoop() {
        same(() -> new Probe() {
            final byte[] program = {0, 1, 2, 3, 1, 0, 4, 2};

            protected long at(int id) {
                int value = id;
                for (int counter = id % 3; counter < program.length; counter++) {
                    switch (program[counter]) {
                        case 0: value += 7; break;
                        case 1: if (value % 2 == 0) continue; value *= 3; break;
                        case 2: counter += value & 1; break;
                        case 3: value ^= 0x55; break;
                        default: if (value % 5 == 0) return -value;
                    }
                    value++;
                }
                return value;
            }
        });
    }

    @Test
    void switchExpressionOnChar() {
        same(() -> new Probe() {
            protected long at(int id) {
                return id + switch ((char) ('a' + id % 6)) {
                    case 'a', 'e' -> 1L << 40;
                    case 'b' -> {
                        long product = 1;
                        for (int factor = 2; factor < id % 11; factor++) product *= factor;
                        yield product;
                    }
                    default -> -1;
                };
            }
        });
    }

    @Test
    void switchOnAnEnumFromAnArray() {
        same(() -> new Probe() {
            final Season[] seasons = {Season.WINTER, Season.SPRING, Season.AUTUMN, Season.SUMMER, Season.WINTER};

            protected long at(int id) {
                return switch (seasons[id % seasons.length]) {
                    case SPRING -> id;
                    case SUMMER, AUTUMN -> -id;
                    case WINTER -> 7;
                };
            }
        });
    }

    @Test
    void switchOnAnEnumMadeInTheKernel() {
        same(() -> new Probe() {
            protected long at(int id) {
                switch (id % 3 == 0 ? Season.SUMMER : Season.values()[id % 4]) {
                    case SUMMER: return 1;
                    case WINTER: return 2;
                    default: return 3;
                }
            }
        });
    }

    @Test
    void switchOnAnEnumFieldThatChanges() {
        same(() -> new Probe() {
            Season season;

            protected long at(int id) {
                return out[id] * 10 + switch (season) {
                    case SPRING -> 1;
                    case WINTER -> id;
                    default -> 3;
                };
            }
        }, (kernel, device) -> {
            for (Season season : Season.values()) {
                kernel.season = season;
                runOnce(kernel, device);
            }
        });
    }

    @Test
    void assertsThatHold() {
        same(() -> new Probe() {
            protected long at(int id) {
                assert id >= 0;
                assert id < SIZE : "id " + id;
                return id;
            }
        });
    }

    @Test
    void slotsAreReusedWithOtherTypes() {
        same(() -> new Probe() {
            protected long at(int id) {
                long result = 0;
                if (id % 2 == 0) {
                    double half = id / 2.0;
                    result += bits(half);
                } else {
                    int[] pair = {id, 3};
                    float ratio = pair[0] / (float) pair[1];
                    result += bits(ratio);
                }
                long shifted = result >>> 7;
                return shifted + result;
            }
        });
    }
}
