package com.aparapi.device;

import com.aparapi.internal.opencl.OpenCLPlatform;
import dev.lanework.bridge.Backend;
import dev.lanework.bridge.NativeDevice;
import dev.lanework.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** The devices of this machine. A back end is opened only when a question needs it. This class is not for programs. */
public final class Devices {
    private static final Backend[] BACKENDS = Backend.values();
    private static final AtomicReferenceArray<OpenCLPlatform> PLATFORMS = new AtomicReferenceArray<>(BACKENDS.length);

    private Devices() {}

    /** The back end as a platform, which has no devices if it is missing. */
    public static OpenCLPlatform platformOf(Backend backend) {
        if (PLATFORMS.get(backend.ordinal()) == null) {
            String vendor = backend == Backend.CUDA ? "NVIDIA" : "Lanework";
            OpenCLPlatform platform =
                    new OpenCLPlatform(backend.ordinal(), "OpenCL 1.2 Lanework", vendor, "Lanework " + backend);
            for (NativeDevice device : backend.devices()) {
                platform.addOpenCLDevice(new OpenCLDevice(platform, device));
            }
            PLATFORMS.compareAndSet(backend.ordinal(), null, platform);
        }
        return PLATFORMS.get(backend.ordinal());
    }

    /** The devices of a back end. */
    public static List<OpenCLDevice> of(Backend backend) {
        return platformOf(backend).getOpenCLDevices();
    }

    /** The first device of a back end, or null. */
    public static OpenCLDevice firstOf(Backend backend) {
        return at(backend, 0);
    }

    /** The first compiled device of a kind, or null. */
    public static OpenCLDevice firstOfType(Device.TYPE type) {
        for (Backend backend : BACKENDS) {
            if (typeOf(backend) == type && firstOf(backend) != null) {
                return firstOf(backend);
            }
        }
        return null;
    }

    /** The device that {@code lanework.device} names, or null for {@code auto}. Throws if it is missing. */
    public static Device named() {
        Settings.DeviceName name = Settings.device();
        if (name.kind().equals("auto")) {
            return null;
        }
        if (name.kind().equals("java")) {
            return JavaDevice.THREAD_POOL;
        }
        for (Backend backend : BACKENDS) {
            if (backend.name().equalsIgnoreCase(name.kind()) && at(backend, name.index()) != null) {
                return at(backend, name.index());
            }
        }
        throw new IllegalStateException("lanework.device asks for '" + name + "', which is missing. Found: "
                + String.join("; ", found()) + ". Missing: " + String.join("; ", missing()) + ".");
    }

    private static List<String> found() {
        List<String> lines = new ArrayList<>();
        for (OpenCLDevice device : OpenCLDevice.listDevices(null)) {
            lines.add(device.toString());
        }
        lines.add("java");
        return lines;
    }

    /** A line for each back end that has no devices, with the reason. */
    public static List<String> missing() {
        List<String> lines = new ArrayList<>();
        for (Backend backend : BACKENDS) {
            if (backend.devices().isEmpty()) {
                lines.add(settingOf(backend) + ": " + backend.whyMissing());
            }
        }
        lines.add("opencl: this version has no OpenCL back end");
        return lines;
    }

    static Device.TYPE typeOf(Backend backend) {
        return backend == Backend.CPU ? Device.TYPE.CPU : Device.TYPE.GPU;
    }

    static String settingOf(Backend backend) {
        return backend.name().toLowerCase(Locale.ROOT);
    }

    private static OpenCLDevice at(Backend backend, int index) {
        List<OpenCLDevice> devices = of(backend);
        return index < devices.size() ? devices.get(index) : null;
    }
}
