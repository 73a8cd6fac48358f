/** Distances on a sphere: trigonometry in double. */
public class GreatCircle extends Workload {
    final double[] latitudes, longitudes, distances;

    GreatCircle(int scale) {
        distances = new double[count(1 << 18, scale)];
        latitudes = new java.util.Random(1).doubles(distances.length, -1.5, 1.5).toArray();
        longitudes = new java.util.Random(2).doubles(distances.length, -1, 1).toArray();
    }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        double north = sin((latitudes[id] - 0.9) / 2), east = sin((longitudes[id] - 0.2) / 2);
        double chord = north * north + cos(latitudes[id]) * 0.6216 * east * east;
        distances[id] = 12742 * atan2(sqrt(chord), sqrt(1 - chord));
    }

    @Override int items() { return distances.length; }
    @Override Object output() { return distances; }
    @Override double tolerance() { return 1e-13; }
}
