package dev.lanework.kernels;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.everywhere;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.aparapi.Kernel;
import com.aparapi.device.Device;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The functions of Kernel that are exact at some points, and near their definition elsewhere. */
class KernelMathTest {
    static final int COLUMNS = 6;

    static double[][] table(Device device, double... inputs) {
        double[][] rows = new double[inputs.length][COLUMNS];
        new Kernel() {
            public void run() {
                double x = inputs[getGlobalId()];
                double[] row = rows[getGlobalId()];
                row[0] = sinpi(x);
                row[1] = cospi(x);
                row[2] = tanpi(x);
                row[3] = exp2(x);
                row[4] = exp10(x);
                row[5] = log2(x);
            }
        }.execute(device.createRange(inputs.length));
        return rows;
    }

    static double[] column(double[][] rows, int column) {
        return Stream.of(rows).mapToDouble(row -> row[column]).toArray();
    }

    @Test
    void halfTurnsAreExactAtMultiplesOfAHalf() {
        everywhere(device -> {
            double infinity = Double.POSITIVE_INFINITY, nan = Double.NaN;
            double[][] rows = table(device, 0, -0.0, 0.5, 1, -1, 1.5, 2, 0x1p51 + 0.5, 0x1p52 + 1, 1e300, infinity);
            assertArrayEquals(new double[] {0, -0.0, 1, 0, -0.0, -1, 0, 1, 0, 0, nan}, column(rows, 0));
            assertArrayEquals(new double[] {1, 1, 0, -1, -1, 0, 1, 0, -1, 1, nan}, column(rows, 1));
            assertArrayEquals(
                    new double[] {0, -0.0, infinity, -0.0, 0, -infinity, 0, infinity, -0.0, 0, nan}, column(rows, 2));
            assertArrayEquals(new double[] {1, -1, -1, 1}, column(table(device, 0.25, 0.75, -0.25, 1e9 + 0.25), 2));
        });
    }

    @Test
    void powersAndLogarithmsAreExactAtWholeNumbers() {
        everywhere(device -> {
            double[] exponents = IntStream.rangeClosed(-1074, 1023).asDoubleStream().toArray();
            double[] powers = Arrays.stream(exponents).map(exponent -> Math.scalb(1.0, (int) exponent)).toArray();
            assertArrayEquals(powers, column(table(device, exponents), 3));
            assertArrayEquals(exponents, column(table(device, powers), 5));
            assertArrayEquals(new double[] {1, 10, 1e5, 1e15, 1e22}, column(table(device, 0, 1, 5, 15, 22), 4));
            assertArrayEquals(new double[] {Double.NEGATIVE_INFINITY, Double.NaN}, column(table(device, 0, -1), 5));
        });
    }

    @Test
    void nearTheirDefinitionsElsewhere() {
        everywhere(device -> {
            double[] inputs = new Random(1).doubles(SIZE, 0.01, 4).toArray();
            double[][] rows = table(device, inputs);
            for (int at = 0; at < SIZE; at++) {
                double x = inputs[at];
                double[] defined = {Math.sin(Math.PI * x), Math.cos(Math.PI * x), Math.tan(Math.PI * x),
                    Math.exp(x * Math.log(2)), Math.exp(x * Math.log(10)), Math.log(x) / Math.log(2)};
                for (int column = 0; column < COLUMNS; column++) {
                    assertEquals(defined[column], rows[at][column], 4e-15 * (1 + defined[column] * defined[column]));
                }
            }
        });
    }

    @Test
    void floatOverloadsAreWithinTwoUlp() {
        everywhere(device -> {
            float[][] rows = new float[SIZE][7];
            new Kernel() {
                public void run() {
                    float x = (getGlobalId() + 1) / 128f;
                    float[] row = rows[getGlobalId()];
                    row[0] = sin(x);
                    row[1] = exp(x);
                    row[2] = log(x);
                    row[3] = tanh(x);
                    row[4] = pow(x, 2.5f);
                    row[5] = atan2pi(x, 2.0);
                    row[6] = exp2(x);
                }
            }.execute(device.createRange(SIZE));
            for (int at = 0; at < SIZE; at++) {
                double x = (at + 1) / 128.0;
                double[] exact = {Math.sin(x), Math.exp(x), Math.log(x), Math.tanh(x), Math.pow(x, 2.5),
                    Math.atan2(x, 2) / Math.PI, Math.pow(2, x)};
                for (int column = 0; column < exact.length; column++) {
                    assertEquals(exact[column], rows[at][column], 2.0 * Math.ulp((float) exact[column]));
                }
            }
        });
    }
}
