/** 64-bit arithmetic in a loop of very uneven length. */
public class Collatz extends Workload {
    final int[] steps;

    Collatz(int scale) { steps = new int[count(1 << 17, scale)]; }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        int taken = 0;
        for (long n = id + 1; n != 1; taken++) n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        steps[id] = taken;
    }

    @Override int items() { return steps.length; }
    @Override Object output() { return steps; }
}
