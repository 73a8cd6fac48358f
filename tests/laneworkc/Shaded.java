import com.aparapi.Kernel;

/** Has an array, a number, an array of objects behind an interface, and an entry that cannot be compiled. */
public class Shaded extends Kernel {
    interface Shade {
        float of(float value);
    }

    record Fade(float rate) implements Shade {
        @Override
        public float of(float value) {
            return (float) Math.exp(rate * value);
        }
    }

    float[] values;
    float gain;
    Shade[] shades;

    @Override
    public void run() {
        values[getGlobalId()] *= gain;
    }

    void shade() {
        for (Shade shade : shades) {
            values[getGlobalId()] = shade.of(values[getGlobalId()]);
        }
    }

    void lock() {
        synchronized (values) {
            values[0]++;
        }
    }
}
