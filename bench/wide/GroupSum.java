import com.aparapi.Range;

/** A tree reduction in local memory, with a barrier at each level. */
public class GroupSum extends Workload {
    static final int GROUP = 256;

    final int[] values, sums;
    @Local final int[] partial = new int[GROUP];

    GroupSum(int scale) {
        sums = new int[count(1 << 14, scale)];
        values = ints(sums.length * GROUP, 1000, 1);
    }

    @Override public void run() {
        int item = getLocalId();
        partial[item] = values[getGlobalId()];
        localBarrier();
        for (int gap = getLocalSize() / 2; gap > 0; gap >>= 1) {
            if (item < gap) partial[item] += partial[item + gap];
            localBarrier();
        }
        if (item == 0) sums[getGroupId()] = partial[0];
    }

    @Override void plain(int id, int pass) {
        int sum = 0;
        for (int i = 0; i < GROUP; i++) sum += values[id * GROUP + i];
        sums[id] = sum;
    }

    @Override Range range() { return Range.create(values.length, GROUP); }
    @Override int items() { return sums.length; }
    @Override Object output() { return sums; }
}
