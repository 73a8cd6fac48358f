/** The nearest centre to each point, whose coordinates lie side by side. */
public class KMeans extends Workload {
    final float[] points, centres;
    final int[] nearest;
    int dimensions = 8, clusters = 24;

    KMeans(int scale) {
        nearest = new int[count(1 << 17, scale)];
        points = floats(nearest.length * dimensions, 0, 1, 1);
        centres = floats(clusters * dimensions, 0, 1, 2);
    }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        float least = Float.MAX_VALUE;
        int best = 0;
        for (int cluster = 0; cluster < clusters; cluster++) {
            float distance = 0;
            for (int d = 0; d < dimensions; d++) {
                float gap = points[id * dimensions + d] - centres[cluster * dimensions + d];
                distance += gap * gap;
            }
            if (distance < least) {
                least = distance;
                best = cluster;
            }
        }
        nearest[id] = best;
    }

    @Override int items() { return nearest.length; }
    @Override Object output() { return nearest; }
}
