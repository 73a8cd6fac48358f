import com.aparapi.Range;
import java.util.Arrays;
import java.util.Random;

/** A stencil over arrays of rows of doubles. */
public class Heat extends Workload {
    final int side;
    final double[][] now, next;

    Heat(int scale) {
        side = (int) Math.sqrt(count(1000 * 1000, scale));
        now = new double[side + 2][];
        for (int y = 0; y < now.length; y++) now[y] = new Random(y).doubles(side + 2).toArray();
        next = new double[side + 2][side + 2];
    }

    void cell(int x, int y) {
        next[y][x] = now[y][x] + 0.2 * (now[y - 1][x] + now[y + 1][x] + now[y][x - 1] + now[y][x + 1] - 4 * now[y][x]);
    }

    @Override public void run() { cell(getGlobalId(0) + 1, getGlobalId(1) + 1); }
    @Override void plain(int id, int pass) { cell(id % side + 1, id / side + 1); }
    @Override Range range() { return Range.create2D(side, side); }
    @Override int items() { return side * side; }
    @Override Object output() { return Arrays.stream(next).flatMapToDouble(Arrays::stream).toArray(); }
}
