package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.runOnce;
import static dev.lanework.harness.Differential.same;

import com.aparapi.Kernel;
import dev.lanework.harness.Probe;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Objects that the kernel's fields reach. */
class HeapObjectTest {
    record Point(float x, int y) {}

    static final class Options {
        int rounds = 3;
        double scale = 1.5;
        boolean negate;
        long[] table = {5, 6, 7};
        Options inner;
    }

    abstract static class Body {
        float position;
        byte hits;

        abstract void step(int id);
    }

    static final class Drifter extends Body {
        double speed = 0.5;

        void step(int id) {
            position += (float) (speed * id);
            speed = -speed;
        }
    }

    static final class Counter extends Body {
        final int[] history = new int[2];

        void step(int id) {
            history[id % 2] = id + hits++;
        }
    }

    static final class Node {
        final int key;
        Node left, right;

        Node(int low, int high) {
            key = (low + high) / 2;
            left = low < key ? new Node(low, key - 1) : null;
            right = key < high ? new Node(key + 1, high) : null;
        }

        int countBelow(int limit) {
            int below = left == null ? 0 : left.countBelow(limit);
            return key >= limit ? below : below + 1 + (right == null ? 0 : right.countBelow(limit));
        }
    }

    static <T> T[] filled(T[] array, IntFunction<T> element) {
        Arrays.setAll(array, element);
        return array;
    }

    @Test
    void graphIsReadAtEveryCall() {
        same(() -> new Probe() {
            final Options options = new Options();

            protected long at(int id) {
                Options used = options.inner == null ? options : options.inner;
                double value = used.table[id % used.table.length] * used.scale * options.rounds;
                return mix(out[id], bits(used.negate ? -value : value));
            }
        }, (kernel, device) -> {
            runOnce(kernel, device);
            kernel.options.negate = true;
            kernel.options.table = new long[] {9};
            runOnce(kernel, device);
            kernel.options.inner = new Options();
            runOnce(kernel, device);
            kernel.options.inner = kernel.options;
            runOnce(kernel, device);
        });
    }

    @Test
    void writeToAFieldOfAnotherObject() {
        same(() -> new Kernel() {
            final Options options = new Options();

            public void run() {
                if (getGlobalId() == 77) {
                    options.rounds += 5;
                    options.negate = true;
                    options.table[1] = options.rounds;
                }
            }
        });
    }

    @Test
    void twoFieldsHoldOneObject() {
        same(() -> new Probe() {
            final Options first = new Options();
            Options second = new Options();

            protected long at(int id) {
                if (id != 3) return 0;
                first.rounds++;
                return mix(out[id], second.rounds);
            }
        }, (kernel, device) -> {
            runOnce(kernel, device);
            kernel.second = kernel.first;
            runOnce(kernel, device);
        });
    }

    @Test
    void arrayOfRecords() {
        same(() -> new Probe() {
            final Point[] points = filled(new Point[40], i -> i % 7 == 0 ? null : new Point(i / 3f, -i));

            protected long at(int id) {
                long sum = 0;
                for (Point point : points) {
                    if (point != null && point.y() % 5 == -id % 5) sum = mix(sum, bits(point.x()));
                }
                return sum;
            }
        });
    }

    @Test
    void arrayOfOneClassWithWrites() {
        same(() -> new Kernel() {
            final Drifter[] bodies = filled(new Drifter[SIZE], i -> new Drifter());

            public void run() {
                if (getGlobalId() % 3 != 0) bodies[getGlobalId()].step(getGlobalId());
            }
        }, (kernel, device) -> {
            kernel.execute(device.createRange(SIZE), 3);
            kernel.bodies[1].speed = 9;
            kernel.bodies[2] = new Drifter();
            runOnce(kernel, device);
        });
    }

    @Test
    void arrayOfSeveralClassesWithWrites() {
        same(() -> new Kernel() {
            final Body[] bodies =
                    filled(new Body[SIZE], i -> i % 5 == 0 ? null : i % 3 == 0 ? new Counter() : new Drifter());

            public void run() {
                Body body = bodies[getGlobalId()];
                if (body != null) body.step(getGlobalId());
                if (body instanceof Drifter drifter) drifter.hits--;
            }
        }, (kernel, device) -> {
            kernel.execute(device.createRange(SIZE), 2);
        });
    }

    @Test
    void newClassAppearsInAnArray() {
        same(() -> new Kernel() {
            final Body[] bodies = filled(new Body[SIZE], i -> new Drifter());

            public void run() {
                bodies[getGlobalId()].step(getGlobalId());
            }
        }, (kernel, device) -> {
            runOnce(kernel, device);
            kernel.bodies[500] = new Counter();
            runOnce(kernel, device);
        });
    }

    @Test
    void repeatedElementsAreOneObject() {
        same(() -> new Probe() {
            final Drifter[] bodies = filled(new Drifter[SIZE], i -> new Drifter());
            final Drifter[] twice = filled(new Drifter[2 * SIZE], i -> bodies[i / 2]);

            protected long at(int id) {
                twice[2 * id].position += id;
                twice[2 * id + 1].position *= 3;
                return mix(bits(bodies[id].position), bit(bodies[id] == twice[id]));
            }
        });
    }

    @Test
    void searchesATree() {
        same(() -> new Probe() {
            final Node root = new Node(0, 200);

            protected long at(int id) {
                int depth = 0;
                for (Node node = root; node != null && node.key != id; depth++) {
                    node = id < node.key ? node.left : node.right;
                }
                return depth;
            }
        });
    }

    @Test
    void recursesOverATree() {
        same(() -> new Probe() {
            final Node root = new Node(0, 60);

            protected long at(int id) {
                return root.countBelow(id % 70);
            }
        });
    }

    @Test
    void followsACycle() {
        same(() -> new Probe() {
            final Options ring = new Options();

            {
                ring.inner = new Options();
                ring.inner.rounds = 8;
                ring.inner.inner = ring;
            }

            protected long at(int id) {
                Options at = ring;
                for (int step = 0; step < id % 6; step++) at = at.inner;
                return at.rounds;
            }
        });
    }

    @Test
    void storesNewRecords() {
        same(() -> new Kernel() {
            final Point[] points = new Point[SIZE];

            public void run() {
                int id = getGlobalId();
                if (id % 4 != 0) points[id] = new Point(id / 8f, -id);
            }
        });
    }

    @Test
    void replacesRecordsInEachPass() {
        same(() -> new Kernel() {
            final Point[] points = filled(new Point[SIZE], i -> new Point(i, 1));
            final Point[] originals = points.clone();

            public void run() {
                int id = getGlobalId();
                Point old = points[id];
                if (old == null || id % 5 == 0) return;
                points[id] = old.y() > id % 9 ? null : new Point(old.x() / 2, old.y() * 2);
            }
        }, (kernel, device) -> {
            kernel.execute(device.createRange(SIZE), 3);
        });
    }

    @Test
    void movesReferencesBetweenArrays() {
        same(() -> new Kernel() {
            final Point[] from = filled(new Point[SIZE], i -> new Point(i, i));
            final Point[] to = new Point[SIZE];

            public void run() {
                to[getGlobalId()] = from[getGlobalId() * 7 % SIZE];
            }
        });
    }

    @Test
    void gridOfObjects() {
        same(() -> new Kernel() {
            final Drifter[][] grid = filled(new Drifter[7][], y -> filled(new Drifter[19], x -> new Drifter()));

            public void run() {
                grid[getGlobalId(1)][getGlobalId(0)].step(getGlobalId(0) + getGlobalId(1));
            }
        }, (kernel, device) -> {
            kernel.execute(device.createRange2D(19, 7));
        });
    }
}
