package dev.lanework.cli;

import com.aparapi.Kernel;
import com.aparapi.Range;
import java.awt.image.BufferedImage;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/** Renders a corner of the Mandelbrot set, once as a kernel and once as plain Java, and compares the two. */
final class Demo extends Kernel {
    private static final int WIDTH = 1280;
    private static final int HEIGHT = 800;
    private static final int LIMIT = 600;
    private static final float PIXEL_SIZE = 0.016f / WIDTH;
    private static final int TIMED_RUNS = 3;

    private final int[] palette = palette();
    private final int[] pixels = new int[WIDTH * HEIGHT];

    @Override
    public void run() {
        int x = getGlobalId(0);
        int y = getGlobalId(1);
        pixels[y * WIDTH + x] = colour(x, y);
    }

    private int colour(int x, int y) {
        float startReal = -0.7463f + (x - WIDTH / 2) * PIXEL_SIZE;
        float startImaginary = 0.1102f + (y - HEIGHT / 2) * PIXEL_SIZE;
        float real = 0;
        float imaginary = 0;
        int steps = 0;
        while (steps < LIMIT && real * real + imaginary * imaginary < 4) {
            float nextReal = real * real - imaginary * imaginary + startReal;
            imaginary = 2 * real * imaginary + startImaginary;
            real = nextReal;
            steps++;
        }
        return palette[steps];
    }

    /** The last entry, for points inside the set, stays black. */
    private static int[] palette() {
        int[] colours = new int[LIMIT + 1];
        for (int steps = 0; steps < LIMIT; steps++) {
            for (int channel = 0; channel < 3; channel++) {
                double wave = Math.cos(0.55 * Math.sqrt(steps) + 0.6 * channel + 0.3);
                colours[steps] = colours[steps] << 8 | (int) (127.5 * (1 + wave));
            }
        }
        return colours;
    }

    static void show(File file) throws IOException {
        Demo kernel = new Demo();
        Range range = Range.create2D(WIDTH, HEIGHT);
        double firstCall = kernel.execute(range).getExecutionTime();
        double asKernel = bestMilliseconds(() -> kernel.execute(range));

        int[] expected = new int[WIDTH * HEIGHT];
        double asJava = bestMilliseconds(() -> IntStream.range(0, HEIGHT).parallel().forEach(y -> {
            for (int x = 0; x < WIDTH; x++) {
                expected[y * WIDTH + x] = kernel.colour(x, y);
            }
        }));
        int difference = Arrays.mismatch(expected, kernel.pixels);
        if (difference >= 0) {
            throw new IllegalStateException("the kernel and plain Java disagree about pixel " + difference);
        }

        BufferedImage image = new BufferedImage(WIDTH, HEIGHT, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, WIDTH, HEIGHT, kernel.pixels, 0, WIDTH);
        try (OutputStream stream = new FileOutputStream(file)) {
            ImageIO.write(image, "png", stream);
        }
        System.out.printf("Device:     %s%n", kernel.getTargetDevice());
        System.out.printf("Kernel:     %.1f ms (first call %.0f ms)%n", asKernel, firstCall);
        System.out.printf("Plain Java: %.1f ms on %d threads%n", asJava, Runtime.getRuntime().availableProcessors());
        System.out.printf("Speed-up:   %.1fx, with every pixel the same%n", asJava / asKernel);
        System.out.printf("Picture:    %s%n", file);
    }

    private static double bestMilliseconds(Runnable work) {
        long best = Long.MAX_VALUE;
        for (int run = 0; run < TIMED_RUNS; run++) {
            long start = System.nanoTime();
            work.run();
            best = Math.min(best, System.nanoTime() - start);
        }
        return best / 1e6;
    }
}
