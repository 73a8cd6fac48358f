import com.aparapi.Range;

/** Reads along rows and writes down columns. */
public class Transpose extends Workload {
    final int side;
    final float[] in, out;

    Transpose(int scale) {
        side = (int) Math.sqrt(count(1500 * 1500, scale));
        in = floats(side * side, 0, 1, 1);
        out = new float[in.length];
    }

    void move(int x, int y) { out[x * side + y] = in[y * side + x]; }

    @Override public void run() { move(getGlobalId(0), getGlobalId(1)); }
    @Override void plain(int id, int pass) { move(id % side, id / side); }
    @Override Range range() { return Range.create2D(side, side); }
    @Override int items() { return out.length; }
    @Override Object output() { return out; }
}
