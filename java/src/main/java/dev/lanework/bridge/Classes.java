package dev.lanework.bridge;

import java.io.IOException;
import java.io.InputStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;

/** What the engine asks about classes. */
final class Classes {
    private Classes() {}

    /** The class that a binary name means in the code of {@code from}. It is not initialised. */
    static Class<?> find(Class<?> from, String name) throws ClassNotFoundException {
        return Class.forName(name, false, from.getClassLoader());
    }

    /** The class's file, or null if it has none that can be trusted. */
    static byte[] bytesOf(Class<?> type) throws IOException {
        if (type.getName().indexOf('/') >= 0) {
            return null; // A hidden class.
        }
        try (InputStream stream = open(type, type.getName().replace('.', '/').concat(".class"))) {
            return stream == null ? null : stream.readAllBytes();
        }
    }

    /** Asks the loader that defined the class. Its parent may hold another version under the same name. */
    private static InputStream open(Class<?> type, String path) throws IOException {
        InputStream own = type.getModule().getResourceAsStream(path);
        ClassLoader loader = type.getClassLoader();
        if (own != null || loader == null) {
            return own;
        }
        // Some loaders serve their classes only as streams.
        return loader.getResource(path) == null ? loader.getResourceAsStream(path) : null;
    }

    /** For each annotation, its descriptor and then its int {@code value} or an empty string. */
    static String[] annotationsOf(AnnotatedElement member) throws ReflectiveOperationException {
        Annotation[] annotations = member.getDeclaredAnnotations();
        String[] pairs = new String[2 * annotations.length];
        for (int i = 0; i < annotations.length; i++) {
            Class<?> type = annotations[i].annotationType();
            pairs[2 * i] = "L" + type.getName().replace('.', '/') + ";";
            pairs[2 * i + 1] = "";
            for (Method element : type.getDeclaredMethods()) {
                if (element.getName().equals("value")
                        && element.getReturnType() == int.class
                        && element.trySetAccessible()) {
                    pairs[2 * i + 1] = element.invoke(annotations[i]).toString();
                }
            }
        }
        return pairs;
    }
}
