package com.aparapi.device;

import com.aparapi.ProfileInfo;
import com.aparapi.exception.AparapiJNIException;
import com.aparapi.opencl.OpenCL;
import dev.lanework.bridge.BadRangeException;
import dev.lanework.bridge.DeclinedException;
import dev.lanework.bridge.DeviceFailedException;
import dev.lanework.bridge.Launcher.Phase;
import dev.lanework.bridge.UserProgram;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** What stands behind the proxy that {@link OpenCLDevice#bind} returns. It makes one call at a time. */
final class BoundInterface implements InvocationHandler {
    private static final String ENABLE_DOUBLES =
            "#ifdef cl_khr_fp64\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n#endif\n";

    private final String name;
    private final Map<Method, BoundMethod> kernels = new HashMap<>();
    private UserProgram program;
    private long[] nanoseconds;

    /** With a null {@code source}, the annotations give it. */
    BoundInterface(Class<?> type, String source, OpenCLDevice device) {
        name = type.getName() + " on " + device;
        for (Method method : type.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && !isOfBase(method)) {
                kernels.put(method, new BoundMethod(method));
            }
        }
        String[] names = kernels.keySet().stream().map(Method::getName).toArray(String[]::new);
        try {
            program = new UserProgram(device.nativeDevice(), source != null ? source : sourceOf(type), names);
        } catch (DeclinedException refused) {
            throw new IllegalStateException("Cannot bind " + name + ": " + refused.getMessage());
        }
    }

    /** An interface may declare such a method again, to narrow its result. */
    private static boolean isOfBase(Method method) {
        return Arrays.stream(OpenCL.class.getMethods()).anyMatch(base -> base.getName().equals(method.getName())
                && Arrays.equals(base.getParameterTypes(), method.getParameterTypes()));
    }

    private String sourceOf(Class<?> type) {
        OpenCL.Source source = type.getAnnotation(OpenCL.Source.class);
        OpenCL.Resource resource = type.getAnnotation(OpenCL.Resource.class);
        if (source == null && resource == null) {
            // Sorted, so that the driver finds the same text in its cache at the next run.
            return ENABLE_DOUBLES
                    + kernels.values().stream().map(BoundMethod::source).sorted().collect(Collectors.joining());
        }
        String text = source == null ? "" : source.value() + "\n";
        if (resource == null) {
            return text;
        }
        InputStream stream = type.getClassLoader().getResourceAsStream(resource.value());
        if (stream == null) {
            throw new IllegalStateException("Cannot bind " + name + ": there is no resource " + resource.value());
        }
        return text + read(stream);
    }

    /** Closes the stream. */
    static String read(InputStream stream) {
        try (stream) {
            return new String(stream.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    @Override
    public synchronized Object invoke(Object proxy, Method method, Object[] values) throws Throwable {
        Class<?> owner = method.getDeclaringClass();
        if (kernels.containsKey(method)) {
            run(kernels.get(method), method.getName(), values);
            return proxy;
        }
        if (method.isDefault()) {
            return MethodHandles.privateLookupIn(owner, MethodHandles.lookup()).unreflectSpecial(method, owner)
                    .asFixedArity().bindTo(proxy).invokeWithArguments(values);
        }
        switch (method.getName()) {
            case "equals":
                return proxy == values[0];
            case "hashCode":
                return System.identityHashCode(proxy);
            case "toString":
                return name;
            case "getProfileInfo":
                return steps();
            case "dispose":
                dispose();
                return proxy;
            default:
                return proxy;
        }
    }

    private void run(BoundMethod kernel, String kernelName, Object[] values) {
        if (program == null) {
            throw new IllegalStateException(name + " has been disposed");
        }
        try {
            nanoseconds = kernel.run(program, values);
        } catch (BadRangeException bad) {
            throw new IllegalArgumentException("Cannot run " + kernelName + " of " + name + ": " + bad.getMessage());
        } catch (DeviceFailedException failed) {
            throw new AparapiJNIException(kernelName + " of " + name + " failed: " + failed.getMessage(), failed);
        }
    }

    private void dispose() {
        if (program != null) {
            program.dispose();
            program = null;
        }
    }

    private List<ProfileInfo> steps() {
        List<ProfileInfo> steps = new ArrayList<>();
        String[] labels = {"upload", "run", "download"};
        long at = 0;
        for (int step = 0; step < labels.length && nanoseconds != null; step++) {
            long end = at + nanoseconds[Phase.UPLOAD.ordinal() + step];
            steps.add(new ProfileInfo(labels[step], step, at, end, at, at));
            at = end;
        }
        return steps;
    }
}
