import com.aparapi.Kernel;
import com.aparapi.Range;

/** The cost of a call on a new instance of a class that is already compiled, as programs make for every step. */
public class NewInstance extends Launch {
    NewInstance(int scale) { super(scale); }

    @Override
    public synchronized Kernel execute(Range range, int passes) {
        float[] values = in, squares = out;
        new Kernel() {
            @Override public void run() { squares[getGlobalId()] = values[getGlobalId()] * values[getGlobalId()]; }
        }.execute(items()).dispose();
        return this;
    }
}
