package dev.lanework.api;

import static dev.lanework.harness.Differential.everywhere;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.JavaDevice;
import dev.lanework.harness.Probe;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Deriving and checking local sizes. */
class RangeTest {
    static final class Hits extends Kernel {
        int[] hits;

        public void run() {
            hits[(getGlobalId(2) * getGlobalSize(1) + getGlobalId(1)) * getGlobalSize(0) + getGlobalId(0)]++;
        }
    }

    static void assertEachIdRunsOnce(Range range) {
        int size = range.getGlobalSize(0) * range.getGlobalSize(1) * range.getGlobalSize(2);
        Hits kernel = new Hits();
        kernel.hits = new int[size + 70];
        kernel.execute(range);
        assertArrayEquals(IntStream.range(0, size + 70).map(id -> id < size ? 1 : 0).toArray(), kernel.hits,
                range::toString);
    }

    static void assertRefused(Range range, String text) {
        String message = assertThrows(IllegalArgumentException.class, () -> new Hits().execute(range)).getMessage();
        assertTrue(message.contains(text), message);
        assertFalse(range.isValid());
    }

    @Test
    void everySizeRunsEachIdOnce() {
        everywhere(device -> {
            for (int size : new int[] {0, 1, 2, 7, 15, 16, 17, 63, 64, 65, 256, 257, 1000, 10_007, 300_000}) {
                assertEachIdRunsOnce(device.createRange(size));
            }
            assertEachIdRunsOnce(device.createRange(0, 16));
            assertEachIdRunsOnce(device.createRange(2048, 1024));
            assertEachIdRunsOnce(device.createRange2D(257, 3));
            assertEachIdRunsOnce(device.createRange2D(1, 70_001));
            assertEachIdRunsOnce(device.createRange2D(5, 0));
            assertEachIdRunsOnce(device.createRange3D(3, 5, 131));
            assertEachIdRunsOnce(device.createRange3D(1, 1, 70_001));
        });
    }

    @Test
    void derivesTheLargestAndSquarestGroup() {
        assertEquals("global:1024 local:(derived)256", Range.create(1024).toString());
        assertEquals("global:1000 local:(derived)250", Range.create(1000).toString());
        assertEquals(1, Range.create(Integer.MAX_VALUE).getLocalSize(0));
        assertEquals("2D(global:512x512 local:(derived)16x16)", Range.create2D(512, 512).toString());
        assertEquals("2D(global:257x6 local:(derived)1x6)", Range.create2D(257, 6).toString());
        assertEquals("3D(global:64x64x64 local:(derived)8x8x4)", Range.create3D(64, 64, 64).toString());
    }

    @Test
    void derivedSizeIsChosenAgainToFit() {
        everywhere(device -> {
            Range range = device.createRange(4 * device.getMaxWorkGroupSize());
            range.setLocalSize_0(2 * device.getMaxWorkGroupSize());
            assertEachIdRunsOnce(range);
            range.setGlobalSize_0(77);
            assertEachIdRunsOnce(range);
        });
    }

    @Test
    void badRangesNameTheirNumbers() {
        everywhere(device -> {
            int limit = device.getMaxWorkGroupSize();
            assertRefused(device.createRange(100, 7), "the local size 7 does not divide the global size 100");
            assertRefused(device.createRange2D(8, 9, 4, 2), "in dimension 1, the local size 2");
            assertRefused(device.createRange(-5), "the global size -5 is negative");
            assertRefused(device.createRange(8, 0), "the local size 0 is less than 1");
            assertRefused(device.createRange(2 * limit, 2 * limit), "more than the " + limit);
            assertRefused(device.createRange2D(limit, 2, limit, 2), "a group of " + 2 * limit);
            assertRefused(device.createRange3D(1 << 30, 1 << 30, 1 << 30), "2^63");
            assertRefused(new Range(device, 4), "4 dimensions");
        });
        assertThrows(IllegalStateException.class, () -> new Hits().execute((Range) null));
        assertThrows(IllegalArgumentException.class, () -> new Hits().execute(4, -1));
    }

    @Test
    void subclassMakesTheRangeAtEveryCall() {
        var kernel = new Probe() {
            int localSize;

            protected Range createRange(int size) {
                return JavaDevice.SEQUENTIAL.createRange(size, localSize);
            }

            protected long at(int id) {
                return getLocalSize();
            }
        };
        for (int localSize : new int[] {2, 3}) {
            kernel.localSize = localSize;
            kernel.execute(6);
            assertEquals(localSize, kernel.out[5]);
        }
    }
}
