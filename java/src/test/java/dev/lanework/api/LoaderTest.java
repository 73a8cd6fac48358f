package dev.lanework.api;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.aparapi.Kernel;
import dev.lanework.harness.Jvm;
import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Unpacking and loading the native library, in JVMs of their own. */
class LoaderTest {
    @TempDir
    Path folder;

    @Test
    void severalJvmsUnpackAtOnce() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        Callable<String> run = () -> outputOf(Adder.class, "-Dlanework.cache=" + folder);
        List<Future<String>> outputs = threads.invokeAll(Collections.nCopies(3, run));
        threads.shutdown();
        for (Future<String> output : outputs) assertEquals("3\n", output.get());
        assertEquals(1, files().size());
    }

    @Test
    void aTruncatedFileIsUnpackedAgain() throws Exception {
        outputOf(Adder.class, "-Dlanework.cache=" + folder);
        Path library = files().get(0);
        long size = Files.size(library);
        try (var channel = Files.newByteChannel(library, StandardOpenOption.WRITE)) {
            channel.truncate(size / 2);
        }
        assertEquals("3\n", outputOf(Adder.class, "-Dlanework.cache=" + folder));
        assertEquals(size, Files.size(library));
    }

    /** Nobody, not even root, can make a folder in /proc. A user with no account has the home "?". */
    @Test
    void anUnusableHomeGivesWayToTheTemporaryFolder() throws Exception {
        for (String home : List.of("/proc/self", "?")) {
            List<String> command = new ArrayList<>(List.of("env", "-u", "XDG_CACHE_HOME", Jvm.HOME + "/bin/java"));
            command.addAll(arguments(Adder.class, "-Duser.home=" + home, "-Djava.io.tmpdir=" + folder));
            assertEquals(new Jvm(0, "3\n", ""), Jvm.exec(command));
            assertEquals(1, files().size());
            Files.delete(files().get(0));
        }
    }

    @Test
    void eachClassLoaderTakesItsOwnCopy() throws Exception {
        assertEquals("3\n3\n", outputOf(TwoLoaders.class, "-Dlanework.cache=" + folder));
        assertEquals(2, files().size());
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> paths = Files.walk(folder)) {
            return paths.filter(Files::isRegularFile).toList();
        }
    }

    private static String outputOf(Class<?> main, String... flags) throws Exception {
        Jvm jvm = Jvm.run(Jvm.HOME, arguments(main, flags)).assertSuccess();
        assertEquals("", jvm.err());
        return jvm.out();
    }

    private static List<String> arguments(Class<?> main, String... flags) {
        List<String> arguments = new ArrayList<>(List.of(flags));
        arguments.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-Dlanework.device=cpu",
                "-Dlanework.fallback=error", "-cp", Jvm.CLASS_PATH, main.getName()));
        return arguments;
    }

    public static final class Adder extends Kernel {
        final int[][] rows = {{1, 2}};

        public void run() {
            rows[getGlobalId()][0] += rows[0][1];
        }

        public static void main(String[] arguments) {
            Adder kernel = new Adder();
            kernel.execute(1);
            System.out.println(kernel.rows[0][0]);
        }
    }

    public static final class TwoLoaders {
        public static void main(String[] arguments) throws Exception {
            List<URL> path = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
                path.add(Path.of(entry).toUri().toURL());
            }
            URL[] urls = path.toArray(URL[]::new);
            ClassLoader parent = ClassLoader.getPlatformClassLoader();
            try (var first = new URLClassLoader(urls, parent); var second = new URLClassLoader(urls, parent)) {
                for (ClassLoader loader : List.of(first, second)) {
                    loader.loadClass(Adder.class.getName()).getMethod("main", String[].class)
                            .invoke(null, (Object) arguments);
                }
            }
        }
    }
}
