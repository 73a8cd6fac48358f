package dev.lanework.kernels;

import static dev.lanework.harness.Differential.same;

import dev.lanework.harness.Probe;
import org.junit.jupiter.api.Test;

/** Objects that do not outlive the work-item. */
class LocalObjectTest {
    record Vector(double x, double y) {
        static final Vector ZERO = new Vector(0, 0);

        Vector plus(Vector other) {
            return new Vector(x + other.x, y + other.y);
        }

        long digest() {
            return Probe.mix(Probe.bits(x), Probe.bits(y));
        }
    }

    record Segment(Vector from, Vector to) {}

    sealed interface Outcome permits Found, Missing {}

    record Found(int at) implements Outcome {}

    record Missing() implements Outcome {}

    enum Operation {
        ADD(1) {
            int apply(int a, int b) { return a + b; }
        },
        MULTIPLY(2) {
            int apply(int a, int b) { return a * b; }
        };

        final int cost;

        Operation(int cost) {
            this.cost = cost;
        }

        abstract int apply(int a, int b);
    }

    static class Tally {
        long sum;
        final int[] bins = new int[3];

        Tally add(int value) {
            sum += value;
            bins[value % 3]++;
            return this;
        }
    }

    @Test
    void recordCarriedRoundALoop() {
        same(() -> new Probe() {
            protected long at(int id) {
                Vector sum = Vector.ZERO;
                for (int step = 0; step < id % 9; step++) sum = sum.plus(new Vector(id, step * 0.1));
                return sum.digest();
            }
        });
    }

    @Test
    void previousRecordStaysAlive() {
        same(() -> new Probe() {
            protected long at(int id) {
                Vector before = new Vector(0, 1), now = new Vector(id, 1);
                for (int step = 0; step < id % 11; step++) {
                    Vector next = now.plus(before);
                    before = now;
                    now = next;
                }
                return mix(before.digest(), now.digest());
            }
        });
    }

    @Test
    void recordMergedWithNull() {
        same(() -> new Probe() {
            protected long at(int id) {
                Found best = null;
                for (int divisor = 2; divisor < 12; divisor++) {
                    if (id % divisor == 0 && (best == null || divisor % 4 > best.at() % 4)) best = new Found(divisor);
                }
                return best == null ? -1 : best.at();
            }
        });
    }

    @Test
    void nestedRecordsReturnedFromCalls() {
        same(() -> new Probe() {
            Segment segment(int id) {
                if (id % 4 == 0) return new Segment(Vector.ZERO, new Vector(id, 1));
                return new Segment(new Vector(1, id), id % 4 == 1 ? null : Vector.ZERO);
            }

            protected long at(int id) {
                Segment segment = segment(id);
                return segment.to() == null ? segment.from().digest() : segment.from().plus(segment.to()).digest();
            }
        });
    }

    @Test
    void patternsOverASealedInterface() {
        same(() -> new Probe() {
            protected long at(int id) {
                Outcome outcome = id % 3 == 0 ? new Missing() : new Found(id);
                return outcome instanceof Found found && found.at() > 10 ? found.at() : bit(outcome instanceof Missing);
            }
        });
    }

    @Test
    void recordEqualsAndHashCode() {
        same(() -> new Probe() {
            protected long at(int id) {
                Segment a = new Segment(new Vector(id % 2, 0), Vector.ZERO);
                Segment b = new Segment(Vector.ZERO, new Vector(0, id % 3));
                return mix(bit(a.equals(b)), bit(a.from().equals(null)), new Found(id).hashCode(), a.hashCode());
            }
        });
    }

    @Test
    void identity() {
        same(() -> new Probe() {
            protected long at(int id) {
                Tally first = new Tally(), second = id % 2 == 0 ? first : new Tally();
                Vector vector = id % 3 == 0 ? Vector.ZERO : new Vector(0, 0);
                return mix(bit(first == second), bit(vector == Vector.ZERO), bit(first.equals(second)));
            }
        });
    }

    @Test
    void enumsWithFieldsAndBodies() {
        same(() -> new Probe() {
            protected long at(int id) {
                Operation operation = id % 3 == 0 ? Operation.ADD : Operation.MULTIPLY;
                return mix(operation.apply(id, 7), operation.cost, operation.ordinal(),
                        operation.compareTo(Operation.ADD));
            }
        });
    }

    @Test
    void mutableObjectChangedByCalls() {
        same(() -> new Probe() {
            protected long at(int id) {
                Tally tally = new Tally();
                for (int value = id; value > 0; value /= 3) tally.add(value).add(1);
                return mix(tally.sum, tally.bins[0], tally.bins[1], tally.bins[id % 3]);
            }
        });
    }

    @Test
    void writesThroughAnAlias() {
        same(() -> new Probe() {
            protected long at(int id) {
                Tally left = new Tally(), right = new Tally();
                for (int step = 0; step < 6; step++) ((id >> step & 1) == 0 ? left : right).add(step + 1);
                return mix(left.sum, right.sum, left.bins[1]);
            }
        });
    }

    @Test
    void mutableObjectIsFreshInEachIteration() {
        same(() -> new Probe() {
            protected long at(int id) {
                long total = 0;
                for (int step = 0; step < id % 5; step++) total = mix(total, new Tally().add(id + step).bins[step % 3]);
                return total;
            }
        });
    }

    @Test
    void previousMutableObjectStaysAlive() {
        same(() -> new Probe() {
            protected long at(int id) {
                Tally last = new Tally();
                long total = 0;
                for (int step = 0; step < id % 7; step++) {
                    Tally next = new Tally().add(step + id);
                    last.add(1);
                    total = mix(total, last.sum, next.sum);
                    if (step % 3 != 1) last = next;
                }
                return mix(total, last.sum);
            }
        });
    }

    @Test
    void mutableObjectHoldsRecords() {
        same(() -> new Probe() {
            protected long at(int id) {
                class Particle {
                    Vector place = Vector.ZERO;
                    Tally bounces;
                }
                Particle particle = new Particle();
                for (int step = 0; step < id % 6; step++) {
                    particle.place = particle.place.plus(new Vector(step, id));
                    if (step == 2) particle.bounces = new Tally();
                    if (particle.bounces != null) particle.bounces.add(step);
                }
                return mix(particle.place.digest(), particle.bounces == null ? -1 : particle.bounces.sum);
            }
        });
    }

    @Test
    void anonymousSubclass() {
        same(() -> new Probe() {
            protected long at(int id) {
                Tally tally = id % 2 == 0 ? new Tally() : new Tally() {
                    Tally add(int value) {
                        return super.add(value * id);
                    }
                };
                return tally.add(5).sum;
            }
        });
    }

    @Test
    void localArrayOfRecords() {
        same(() -> new Probe() {
            protected long at(int id) {
                Vector[] corners = {new Vector(id, 0), Vector.ZERO, null, new Vector(1, id)};
                corners[id % 4] = new Vector(-1, -id);
                Vector chosen = corners[id / 4 % 4];
                return chosen == null ? 0 : chosen.digest();
            }
        });
    }

    @Test
    void objectInAKernelFieldIsPrivate() {
        same(() -> new Probe() {
            Vector cursor = new Vector(1, 2);

            protected long at(int id) {
                if (id % 2 == 0) cursor = cursor.plus(new Vector(id, 0));
                return cursor.digest();
            }
        });
    }
}
