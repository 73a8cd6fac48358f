package dev.lanework.bridge;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/**
 * Loads the engine from the jar. The library is unpacked once into a folder that only this user can write, under the
 * hash of its contents, so a stale version is never found. It appears there by a rename, so no JVM sees half of it.
 */
public final class NativeLibrary {
    private static final String RESOURCE = "/dev/lanework/native/linux-x86_64/liblanework.so";
    /** A JVM lets only one class loader load a file, so each further loader takes another copy. */
    private static final int MAX_COPIES = 64;
    private static final int WRITABLE_BY_OTHERS = 0022;
    private static final int STICKY = 01000;

    private static final String WHY_UNAVAILABLE = load();

    private NativeLibrary() {}

    /** Loads the engine at the first call. Null if it is loaded; otherwise one line that says why not. */
    public static String whyUnavailable() {
        return WHY_UNAVAILABLE;
    }

    private static String load() {
        String system = System.getProperty("os.name");
        String processor = System.getProperty("os.arch");
        if (!"Linux".equals(system) || !("amd64".equals(processor) || "x86_64".equals(processor))) {
            return "there is no native library for " + system + " on " + processor + ", only for Linux on x86-64";
        }
        URL library = NativeLibrary.class.getResource(RESOURCE);
        URL hash = NativeLibrary.class.getResource(RESOURCE + ".sha256");
        if (library == null || hash == null) {
            return "the jar has no native library at " + RESOURCE;
        }
        List<String> reasons = new ArrayList<>();
        for (String folder : folders()) {
            try {
                loadFrom(privateFolder(Path.of(folder)), library, readHash(hash));
                return null;
            } catch (IOException | RuntimeException | UnsatisfiedLinkError failure) {
                reasons.add(folder + " (" + failure + ")");
            }
        }
        return "the native library could not be loaded from " + String.join(" or ", reasons).replace('\n', ' ');
    }

    /** In order of preference. The later ones serve when the home folder is read-only or a mount is noexec. */
    private static List<String> folders() {
        String user = "/lanework-".concat(System.getProperty("user.name"));
        String[][] candidates = {
            {System.getProperty("lanework.cache"), ""},
            {System.getenv("XDG_CACHE_HOME"), "/lanework"},
            {System.getProperty("user.home"), "/.cache/lanework"},
            {System.getProperty("java.io.tmpdir"), user},
            {"/var/tmp", user},
            {"/dev/shm", user}
        };
        List<String> folders = new ArrayList<>();
        for (String[] candidate : candidates) {
            // The home of a user with no account is "?", which must not be made in the working folder.
            if (candidate[0] != null && (candidate[0].startsWith("/") || candidate[1].isEmpty())) {
                folders.add(candidate[0].concat(candidate[1]));
            }
        }
        return folders;
    }

    /** Makes the folder, and checks that nobody else can put a file in it or swap any folder above it. */
    private static Path privateFolder(Path wanted) throws IOException {
        if (!Files.isDirectory(wanted)) {
            Files.createDirectories(
                    wanted, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        }
        Path folder = wanted.toRealPath();
        int user = attribute(Path.of("/proc/self").toRealPath(), "unix:uid");
        for (Path step = folder; step != null; step = step.getParent()) {
            int owner = attribute(step, "unix:uid");
            int mode = attribute(step, "unix:mode");
            boolean guarded = (mode & WRITABLE_BY_OTHERS) == 0 || (step != folder && (mode & STICKY) != 0);
            if (!guarded || (owner != user && owner != 0)) {
                throw new IOException("another user can write to " + step);
            }
        }
        return folder;
    }

    private static int attribute(Path path, String name) throws IOException {
        return (Integer) Files.getAttribute(path, name, LinkOption.NOFOLLOW_LINKS);
    }

    private static String readHash(URL hash) throws IOException {
        try (InputStream stream = hash.openStream()) {
            return new String(stream.readNBytes(64), StandardCharsets.US_ASCII);
        }
    }

    private static void loadFrom(Path folder, URL library, String hash) throws IOException {
        long size = library.openConnection().getContentLengthLong();
        for (int copy = 0; ; copy++) {
            Path file = folder.resolve(String.join("-", "liblanework", hash, Integer.toString(copy)).concat(".so"));
            if (!isWhole(file, size)) {
                unpack(library, file);
            }
            try {
                System.load(file.toString());
                return;
            } catch (UnsatisfiedLinkError failure) {
                if (copy == MAX_COPIES || !String.valueOf(failure.getMessage()).contains("another classloader")) {
                    throw failure;
                }
            }
        }
    }

    /** Mapping a truncated library would kill the JVM. Hashing it at every start would cost more than loading it. */
    private static boolean isWhole(Path file, long size) throws IOException {
        return Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)
                && Files.size(file) == size
                && (attribute(file, "unix:mode") & WRITABLE_BY_OTHERS) == 0;
    }

    private static void unpack(URL library, Path file) throws IOException {
        Path partial = Files.createTempFile(file.getParent(), "unpacking", null);
        try {
            try (InputStream from = library.openStream();
                    FileOutputStream to = new FileOutputStream(partial.toFile())) {
                from.transferTo(to);
                to.getFD().sync();
            }
            Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
