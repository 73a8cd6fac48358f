/** Dynamic programming in a private row, between a query and each of many reads. */
public class EditDistance extends Workload {
    static final int LENGTH = 48;

    final byte[] query = bytes(LENGTH, 4, 1), reads;
    final int[] distances;

    EditDistance(int scale) {
        distances = new int[count(1 << 14, scale)];
        reads = bytes(distances.length * LENGTH, 4, 2);
    }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        int[] row = new int[LENGTH + 1];
        for (int j = 0; j <= LENGTH; j++) row[j] = j;
        for (int i = 1; i <= LENGTH; i++) {
            int diagonal = row[0], letter = reads[id * LENGTH + i - 1];
            row[0] = i;
            for (int j = 1; j <= LENGTH; j++) {
                int above = row[j];
                row[j] = min(min(above, row[j - 1]) + 1, diagonal + (letter == query[j - 1] ? 0 : 1));
                diagonal = above;
            }
        }
        distances[id] = row[LENGTH];
    }

    @Override int items() { return distances.length; }
    @Override Object output() { return distances; }
}
