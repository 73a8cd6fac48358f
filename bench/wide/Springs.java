import java.util.Arrays;

/** An array of objects whose fields are read and written. */
public class Springs extends Workload {
    static final class Mass {
        float position, velocity;
    }

    final Mass[] masses;
    int steps = 100;

    Springs(int scale) {
        masses = new Mass[count(1 << 16, scale)];
        float[] starts = floats(masses.length, -1, 1, 1);
        for (int i = 0; i < masses.length; i++) {
            masses[i] = new Mass();
            masses[i].position = starts[i];
        }
    }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        for (int step = 0; step < steps; step++) {
            float x = masses[id].position;
            masses[id].velocity -= 0.01f * (x + x * x * x);
            masses[id].position = x + 0.01f * masses[id].velocity;
        }
    }

    @Override int items() { return masses.length; }
    @Override Object output() { return Arrays.stream(masses).mapToDouble(mass -> mass.position).toArray(); }
}
