package dev.lanework.api;

import static dev.lanework.harness.Differential.SIZE;
import static dev.lanework.harness.Differential.everywhere;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.aparapi.Kernel;
import com.aparapi.Range;
import com.aparapi.device.JavaDevice;
import com.aparapi.util.swing.MultiPassKernelSwingWorker;
import dev.lanework.harness.Jvm;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The less common ways in which programs written for Aparapi reach a kernel. */
class DropInTest {
    /** The class in the API's package must be compiled as the user's code, and not as Kernel's own {@code sin}. */
    private static final String BOTH_NAMES = """
        package com.aparapi;
        public class KernelOfMine {
            static float sin(float x) { return x + 1; }
            public static void main(String[] arguments) {
                float[] out = new float[3];
                new com.amd.aparapi.Kernel() {
                    @Local final float[] shared = new float[2];
                    @NoCL void print() { System.out.println("as Java"); }
                    public void run() {
                        print();
                        shared[getLocalId()] = sqrt(4f * getGlobalId());
                        localBarrier();
                        out[getGlobalId()] = shared[1 - getLocalId()] + shared.length;
                    }
                }.execute(com.amd.aparapi.Range.create(2, 2));
                new com.aparapi.Kernel() {
                    public void run() { out[2] = KernelOfMine.sin(out[0]); }
                }.execute(1);
                System.out.println(java.util.Arrays.toString(out));
            }
        }
        """;

    static class Numbering extends Kernel {
        final int[] out = new int[SIZE];
        final Entry negated = new Entry() {
            public void run() {
                out[getGlobalId()] *= -1;
            }
        };

        public void run() {
            out[getGlobalId()] = getGlobalId() * getGlobalSize() + getPassId();
        }
    }

    @Test
    void bothJarsShareAClassPathAndKeepTheirOwnProperties(@TempDir Path folder) throws Exception {
        Path jar = Path.of(System.getProperty("lanework.test.jar"));
        Path oldJar = jar.resolveSibling("lanework-amd.jar");
        Path source = Files.writeString(folder.resolve("KernelOfMine.java"), BOTH_NAMES);
        String jars = oldJar + File.pathSeparator + jar;
        Jvm.exec(List.of(Jvm.HOME.resolve("bin/javac").toString(), "-cp", jars, "-d", folder.toString(),
                source.toString())).assertSuccess();
        Jvm run = Jvm.run("-cp", jars + File.pathSeparator + folder, "-Dlanework.fallback=error",
                "-Dcom.amd.aparapi.enableExecutionModeReporting=true", "-Dcom.aparapi.dumpProfilesOnExit=true",
                "com.aparapi.KernelOfMine");
        List<String> lines = run.assertSuccess().out().lines().toList();
        assertTrue(lines.get(0).startsWith("com.aparapi.KernelOfMine$1 ran on cpu"), run.out());
        assertEquals("[4.0, 2.0, 5.0]", lines.get(1));
        assertTrue(lines.get(2).startsWith("com.aparapi.KernelOfMine$2 last ran on cpu"), run.out());
    }

    @Test
    void anEntryObjectRuns() {
        everywhere(device -> {
            Numbering kernel = new Numbering();
            kernel.execute(device.createRange(SIZE));
            kernel.negated.execute(device.createRange(SIZE));
            assertArrayEquals(IntStream.range(0, SIZE).map(id -> -id * SIZE).toArray(), kernel.out);
        });
    }

    @Test
    void idsSetByHandHoldOnlyOutsideCalls() {
        Numbering kernel = new Numbering();
        kernel.getKernelState().setRange(Range.create(10));
        kernel.getKernelState().setGlobalId(0, 3);
        kernel.getKernelState().setPassId(2);
        kernel.run();
        assertEquals(32, kernel.out[3]);
        assertEquals(0, new Numbering().getKernelState().getGlobalIds()[0]);
        kernel.negated.execute(JavaDevice.THREAD_POOL.createRange(SIZE));
        assertEquals(-32, kernel.out[3]);
    }

    @Test
    void swingWorkerReportsAndCancels() throws Exception {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        var worker = new MultiPassKernelSwingWorker(new Numbering()) {
            boolean sawAPass;

            protected void executeKernel(Kernel kernel) {
                kernel.execute(SIZE, Integer.MAX_VALUE);
            }

            protected void updatePassId(int pass) {
                sawAPass |= pass >= 0;
                if (pass >= 0) cancelExecution();
                if (pass == -1 && sawAPass) ended.complete(null);
            }
        };
        worker.execute();
        ended.get(1, TimeUnit.MINUTES);
        assertTrue(worker.sawAPass);
    }
}
