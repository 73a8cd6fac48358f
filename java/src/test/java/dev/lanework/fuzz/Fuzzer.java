package dev.lanework.fuzz;

import com.aparapi.device.Device;
import dev.lanework.fuzz.Comparison.Mismatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Tries the kernels of a run of seeds. A kernel's source is saved before it runs and deleted when it agrees with the
 * JVM, so the folder is left with each shrunk mismatch, and with whatever crashed or hung the process.
 */
public final class Fuzzer {
    /** Spreads javac's start-up over several kernels. */
    static final int BATCH = 10;
    private static final String USAGE = """
            Usage: Fuzzer SEED COUNT DEVICE THREADS [FOLDER]
            Compares COUNT random kernels, from SEED up, with the JVM on DEVICE (cpu, cuda...).
            Saves each mismatch in FOLDER (default: build/fuzz) as a program that repeats it.""";

    private final Device device;
    private final Path folder;
    private final SourceCompiler compiler = new SourceCompiler();

    Fuzzer(Device device, Path folder) {
        this.device = device;
        this.folder = folder;
    }

    /** Exits with 0 if every kernel agrees, 1 if any does not, and 2 for a wrong command line. */
    public static void main(String[] arguments) throws InterruptedException {
        if (!String.join(" ", arguments).matches("\\d{1,18} \\d{1,9} \\S+ [1-9]\\d{0,3}( .+)?")
                || arguments.length > 5) {
            System.err.println(USAGE);
            System.exit(2);
        }
        AtomicLong next = new AtomicLong(Long.parseLong(arguments[0]));
        int count = Integer.parseInt(arguments[1]);
        long end = next.get() + count;
        Device device = Comparison.strictDevice(arguments[2]);
        Path folder = Path.of(arguments.length == 5 ? arguments[4] : "build/fuzz");

        AtomicInteger agreed = new AtomicInteger();
        Runnable worker = () -> {
            Fuzzer fuzzer = new Fuzzer(device, folder);
            for (long first = next.getAndAdd(BATCH); first < end; first = next.getAndAdd(BATCH)) {
                int size = (int) Math.min(BATCH, end - first);
                agreed.addAndGet(fuzzer.run(first, size, System.out::println));
            }
        };
        List<Thread> threads = Stream.generate(() -> new Thread(worker)).limit(Integer.parseInt(arguments[3])).toList();
        threads.forEach(Thread::start);
        for (Thread thread : threads) {
            thread.join();
        }
        System.out.println(agreed + " of " + count + " kernels agree with the JVM on " + device);
        System.exit(agreed.get() == count ? 0 : 1);
    }

    /** Counts the kernels that agree. Reports each other one's file, symptom and shrunk source. */
    int run(long firstSeed, int count, Consumer<String> report) {
        List<Program> programs = LongStream.range(firstSeed, firstSeed + count).mapToObj(Program::random).toList();
        List<Class<? extends Subject>> kernels = compiler.compile(programs);
        int agreed = 0;
        try {
            Files.createDirectories(folder);
            for (int i = 0; i < count; i++) {
                Program program = programs.get(i);
                Path file = Files.writeString(folder.resolve(program.name() + ".java"), program.source());
                Optional<Mismatch> mismatch = Comparison.run(kernels.get(i), device);
                if (mismatch.isEmpty()) {
                    Files.delete(file);
                    agreed++;
                    continue;
                }
                Program small = shrink(program, mismatch.get().kind());
                Files.writeString(file, small.source());
                report.accept(file + ": " + mismatchOf(small).orElse(mismatch.get()) + "\n" + small.source());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return agreed;
    }

    private Program shrink(Program program, String kind) {
        return program.with(Shrinker.shrink(program.root(),
                root -> mismatchOf(program.with(root)).filter(found -> found.kind().equals(kind)).isPresent()));
    }

    private Optional<Mismatch> mismatchOf(Program program) {
        try {
            return Comparison.run(compiler.compile(List.of(program)).get(0), device);
        } catch (SourceCompiler.Rejected lostADeclaration) {
            return Optional.empty();
        }
    }
}
