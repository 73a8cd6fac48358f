/** The Walsh-Hadamard transform: one pass for each bit of the index, as in an FFT. */
public class Butterflies extends Workload {
    final int[] data;

    Butterflies(int scale) { data = ints(Integer.highestOneBit(count(1 << 20, scale)), 100, 1); }

    @Override public void run() { plain(getGlobalId(), getPassId()); }

    @Override void plain(int id, int pass) {
        int span = 1 << pass, low = (id >> pass << (pass + 1)) + (id & (span - 1));
        int a = data[low], b = data[low + span];
        data[low] = a + b;
        data[low + span] = a - b;
    }

    @Override int passes() { return Integer.numberOfTrailingZeros(data.length); }
    @Override int items() { return data.length / 2; }
    @Override Object output() { return data; }
}
