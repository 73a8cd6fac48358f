/** Interleaved red, green and blue bytes, in and out. */
public class Sepia extends Workload {
    final byte[] in, out;

    Sepia(int scale) {
        in = bytes(3 * count(1920 * 1080, scale), 256, 1);
        out = new byte[in.length];
    }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        int red = in[3 * id] & 255, green = in[3 * id + 1] & 255, blue = in[3 * id + 2] & 255;
        out[3 * id] = (byte) min(255, (int) (0.39f * red + 0.77f * green + 0.19f * blue));
        out[3 * id + 1] = (byte) min(255, (int) (0.35f * red + 0.69f * green + 0.17f * blue));
        out[3 * id + 2] = (byte) min(255, (int) (0.27f * red + 0.53f * green + 0.13f * blue));
    }

    @Override int items() { return in.length / 3; }
    @Override Object output() { return out; }
}
