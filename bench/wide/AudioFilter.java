/** A fixed-point filter over 16-bit samples, with saturation. */
public class AudioFilter extends Workload {
    final short[] in, out;
    final int[] taps = ints(33, 2000, 1);

    AudioFilter(int scale) {
        out = new short[count(1_000_000, scale)];
        in = new short[out.length + taps.length];
        int[] noise = ints(in.length, 1 << 16, 2);
        for (int i = 0; i < in.length; i++) in[i] = (short) noise[i];
    }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        int sum = 0;
        for (int tap = 0; tap < taps.length; tap++) sum += in[id + tap] * taps[tap];
        out[id] = (short) max(-32768, min(32767, sum >> 13));
    }

    @Override int items() { return out.length; }
    @Override Object output() { return out; }
}
