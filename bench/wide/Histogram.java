import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** Atomic additions to scattered counters. */
public class Histogram extends Workload {
    static final VarHandle COUNTER = MethodHandles.arrayElementVarHandle(int[].class);

    final int[] samples;
    final int[] bins = new int[4096];

    Histogram(int scale) { samples = ints(count(1 << 20, scale), 1 << 16, 1); }

    @Override public void run() { atomicAdd(bins, samples[getGlobalId()] >> 4, 1); }
    @Override void plain(int id, int pass) { COUNTER.getAndAdd(bins, samples[id] >> 4, 1); }
    @Override int items() { return samples.length; }
    @Override Object output() { return bins; }
}
