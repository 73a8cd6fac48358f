package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.fails;
import static dev.lanework.harness.Differential.same;

import com.aparapi.Kernel;
import dev.lanework.harness.Probe;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Allocations whose size shows only at run time. */
class UnboundedAllocationTest {
    static final class Node {
        final int key;
        Node left;
        Node right;

        Node(int key) {
            this.key = key;
        }

        static Node insert(Node tree, int key) {
            if (tree == null) {
                return new Node(key);
            }
            if (key < tree.key) {
                tree.left = insert(tree.left, key);
            } else {
                tree.right = insert(tree.right, key);
            }
            return tree;
        }

        long fold() {
            return Probe.mix(left == null ? 0 : left.fold(), key, right == null ? 0 : right.fold());
        }
    }

    record Link(int value, Link next) {}

    static final class Accumulating extends Kernel {
        final int[] lengths = IntStream.range(0, SIZE).map(id -> id == SIZE - 2 ? 700 : id % 9).toArray();
        final long[] totals = new long[SIZE];

        @Override
        public void run() {
            int id = getGlobalId();
            totals[id] += id + 1;
            int[] squares = new int[lengths[id]];
            for (int i = 0; i < squares.length; i++) {
                squares[i] += i * i;
            }
            for (int square : squares) {
                totals[id] += square;
            }
        }
    }

    @Test
    void writesBeforeTheRoomRunsOutApplyOnce() {
        same(Accumulating::new, (kernel, device) -> kernel.execute(device.createRange(SIZE), 2));
    }

    @Test
    void explicitResultsSurviveARepeatedCall() {
        same(Accumulating::new, (kernel, device) -> {
            kernel.setExplicit(true);
            kernel.execute(device.createRange(SIZE));
            kernel.lengths[5] = 3000;
            kernel.put(kernel.lengths).execute(device.createRange(SIZE)).get(kernel.totals);
        });
    }

    @Test
    void negativeLengthFromData() {
        fails(NegativeArraySizeException.class, () -> {
            Accumulating kernel = new Accumulating();
            kernel.lengths[77] = -4;
            return kernel;
        });
    }

    @Test
    void lengthsFromIds() {
        same(() -> new Probe() {
            protected long at(int id) {
                long[][] table = new long[id % 5 + 1][id / 8 + 1];
                table[id % 5][id / 8] = id;
                return mix(table.length, table[0].length, table[id % 5][id / 8], table[0][0]);
            }
        });
    }

    @Test
    void linkedRecords() {
        same(() -> new Probe() {
            protected long at(int id) {
                Link list = null;
                for (int i = 0; i < id % 100; i++) {
                    list = new Link(i * id, list);
                }
                long sum = 0;
                for (; list != null; list = list.next()) {
                    sum = mix(sum, list.value());
                }
                return sum;
            }
        });
    }

    @Test
    void treeBuiltByRecursion() {
        same(() -> new Probe() {
            protected long at(int id) {
                Node tree = null;
                for (int i = 0; i <= id % 23; i++) {
                    tree = Node.insert(tree, (i * 37 + id) % 101);
                }
                return tree.fold();
            }
        });
    }

    @Test
    void growingList() {
        same(() -> new Probe() {
            protected long at(int id) {
                List<Integer> values = new ArrayList<>();
                for (int i = 0; i < id % 40; i++) {
                    values.add(i * id);
                }
                long sum = values.size();
                for (int value : values) {
                    sum = mix(sum, value);
                }
                return sum;
            }
        });
    }
}
