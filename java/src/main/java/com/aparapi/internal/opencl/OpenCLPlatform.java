package com.aparapi.internal.opencl;

import com.aparapi.device.Devices;
import com.aparapi.device.OpenCLDevice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** An OpenCL driver, or one of Lanework's other back ends, and its devices. */
public class OpenCLPlatform {
    private final long id;
    private final String version;
    private final String vendor;
    private final String name;
    private final List<OpenCLDevice> devices = new ArrayList<>();
    private final List<OpenCLDevice> readOnlyDevices = Collections.unmodifiableList(devices);

    /** Makes an empty platform, on which to call {@link #getOpenCLPlatforms}. */
    public OpenCLPlatform() {
        this(0, "", "", "");
    }

    /** Makes a platform with no devices yet. */
    public OpenCLPlatform(long id, String version, String vendor, String name) {
        this.id = id;
        this.version = version;
        this.vendor = vendor;
        this.name = name;
    }

    /** The platforms that have devices, as new objects: only the configurator has changed their devices. */
    public static List<OpenCLPlatform> getUncachedOpenCLPlatforms() {
        return platformsOf(Devices.listAfresh());
    }

    private static List<OpenCLPlatform> platformsOf(List<OpenCLDevice> devices) {
        List<OpenCLPlatform> platforms = new ArrayList<>();
        for (OpenCLDevice device : devices) {
            if (!platforms.contains(device.getOpenCLPlatform())) {
                platforms.add(device.getOpenCLPlatform());
            }
        }
        return platforms;
    }

    /** The platforms that have devices. */
    public List<OpenCLPlatform> getOpenCLPlatforms() {
        return platformsOf(OpenCLDevice.listDevices(null));
    }

    /** Adds a device to this platform. */
    public void addOpenCLDevice(OpenCLDevice device) {
        devices.add(device);
    }

    /** This platform's devices. */
    public List<OpenCLDevice> getOpenCLDevices() {
        return readOnlyDevices;
    }

    /** The driver's or the back end's name. */
    public String getName() {
        return name;
    }

    /** A version in OpenCL's form, which programs parse. */
    public String getVersion() {
        return version;
    }

    /** The maker of the devices or of their driver. */
    public String getVendor() {
        return vendor;
    }

    @Override
    public String toString() {
        return "Platform " + id + ": " + name + " (" + vendor + ")";
    }
}
