package com.aparapi.device;

/** Adjusts each device before programs see it: see {@link OpenCLDevice#setConfigurator}. */
public interface IOpenCLDeviceConfigurator {
    /** Adjusts one device. */
    void configure(OpenCLDevice device);
}
