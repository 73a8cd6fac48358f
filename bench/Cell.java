import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;

/**
 * Times one workload in a JVM of its own, and checks the first call's result against plain Java. It uses Aparapi's API
 * alone. Usage: Cell kernel|threads WORKLOAD SCALE MILLISECONDS.
 */
public final class Cell {
    static final String PREFIX = "RESULT\t";

    private static final int MAX_RUNS = 200_000;

    private Cell() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        boolean asKernel = arguments[0].equals("kernel");
        var constructor = Class.forName(arguments[1]).asSubclass(Workload.class).getDeclaredConstructor(int.class);
        int scale = Integer.parseInt(arguments[2]);
        long budget = Long.parseLong(arguments[3]) * 1_000_000;
        Workload work = constructor.newInstance(scale);
        var range = asKernel ? work.range() : null;
        Runnable once = asKernel ? () -> work.execute(range, work.passes()) : work::runOnThreads;

        double first = medianMilliseconds(once, 0, 1);
        String verdict = "reference";
        if (asKernel) {
            Workload reference = constructor.newInstance(scale);
            reference.runOnThreads();
            boolean fellBack = work.getExecutionMode() == Workload.EXECUTION_MODE.JTP;
            verdict = fellBack ? "fell back" : compare(reference.output(), work.output(), work.tolerance());
        }
        medianMilliseconds(once, budget / 2, 1);
        System.out.println(PREFIX + first + "\t" + medianMilliseconds(once, budget, 3) + "\t" + verdict);
        System.exit(0); // Aparapi leaves threads running.
    }

    private static double medianMilliseconds(Runnable once, long budget, int atLeast) {
        long[] times = new long[MAX_RUNS];
        long end = System.nanoTime() + budget;
        int runs = 0;
        while (runs < MAX_RUNS && (runs < atLeast || System.nanoTime() < end)) {
            long start = System.nanoTime();
            once.run();
            times[runs++] = System.nanoTime() - start;
        }
        Arrays.sort(times, 0, runs);
        return times[runs / 2] / 1e6;
    }

    private static String compare(Object expected, Object actual, double tolerance) {
        if (Objects.deepEquals(expected, actual)) {
            return "exact";
        }
        double largest = 0;
        double error = 0;
        for (int i = 0; i < Array.getLength(expected); i++) {
            largest = Math.max(largest, Math.abs(Array.getDouble(expected, i)));
            error = Math.max(error, Math.abs(Array.getDouble(expected, i) - Array.getDouble(actual, i)));
        }
        return tolerance > 0 && error <= tolerance * largest ? "close" : "differs";
    }
}
