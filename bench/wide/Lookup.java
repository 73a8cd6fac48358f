/** A binary search for each key: every load depends on the one before. */
public class Lookup extends Workload {
    final int[] sorted = ints(1 << 16, 1 << 24, 1), keys, places;

    Lookup(int scale) {
        java.util.Arrays.sort(sorted);
        keys = ints(count(1 << 18, scale), 1 << 24, 2);
        places = new int[keys.length];
    }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        int low = 0, high = sorted.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (sorted[middle] < keys[id]) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        places[id] = low;
    }

    @Override int items() { return keys.length; }
    @Override Object output() { return places; }
}
