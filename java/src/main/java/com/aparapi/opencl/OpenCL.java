package com.aparapi.opencl;

import com.aparapi.ProfileInfo;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;

/**
 * The base of an interface whose methods are kernels written in OpenCL C: see
 * {@link com.aparapi.device.OpenCLDevice#bind(Class)}. Every call copies its arrays, so {@code put}, {@code get},
 * {@code begin} and {@code end} have nothing to do.
 *
 * @param <T> the interface itself, so that calls can be chained
 */
public interface OpenCL<T> {
    /** The name of an extension. */
    String CL_KHR_FP64 = "cl_khr_fp64";
    /** The name of an extension. */
    String CL_KHR_SELECT_FPROUNDING_MODE = "cl_khr_select_fprounding_mode";
    /** The name of an extension. */
    String CL_KHR_GLOBAL_INT32_BASE_ATOMICS = "cl_khr_global_int32_base_atomics";
    /** The name of an extension. */
    String CL_KHR_GLOBAL_INT32_EXTENDED_ATOMICS = "cl_khr_global_int32_extended_atomics";
    /** The name of an extension. */
    String CL_KHR_LOCAL_INT32_BASE_ATOMICS = "cl_khr_local_int32_base_atomics";
    /** The name of an extension. */
    String CL_KHR_LOCAL_INT32_EXTENDED_ATOMICS = "cl_khr_local_int32_extended_atomics";
    /** The name of an extension. */
    String CL_KHR_INT64_BASE_ATOMICS = "cl_khr_int64_base_atomics";
    /** The name of an extension. */
    String CL_KHR_INT64_EXTENDED_ATOMICS = "cl_khr_int64_extended_atomics";
    /** The name of an extension. */
    String CL_KHR_3D_IMAGE_WRITES = "cl_khr_3d_image_writes";
    /** The name of an extension. */
    String CL_KHR_BYTE_ADDRESSABLE_SUPPORT = "cl_khr_byte_addressable_store";
    /** The name of an extension. */
    String CL_KHR_FP16 = "cl_khr_fp16";
    /** The name of an extension. */
    String CL_KHR_GL_SHARING = "cl_khr_gl_sharing";

    /** Has no effect. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Put {}

    /** Has no effect. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Get {}

    /** OpenCL C that defines the kernels. */
    @Target(ElementType.TYPE)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Source {
        /** The text. */
        String value();
    }

    /** A resource with OpenCL C that defines the kernels. */
    @Target(ElementType.TYPE)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Resource {
        /** Its name for the interface's class loader. */
        String value();
    }

    /** The kernel's body. Its signature follows from the method's. */
    @Target(ElementType.METHOD)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Kernel {
        /** The text. */
        String value();
    }

    /** A primitive. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Arg {
        /** The parameter's name in OpenCL C. */
        String value();
    }

    /** An array that the kernel reads and writes. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface GlobalReadWrite {
        /** The parameter's name in OpenCL C. */
        String value();
    }

    /** An array that is not copied back. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface GlobalReadOnly {
        /** The parameter's name in OpenCL C. */
        String value();
    }

    /** An array that the kernel writes. Elements that it leaves keep their values. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface GlobalWriteOnly {
        /** The parameter's name in OpenCL C. */
        String value();
    }

    /** Local memory of the array's size. Nothing is copied. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Local {
        /** The parameter's name in OpenCL C. */
        String value();
    }

    /** An array in constant memory. */
    @Target(ElementType.PARAMETER)
    @Retention(RetentionPolicy.RUNTIME)
    @interface Constant {
        /** The parameter's name in OpenCL C. */
        String value();
    }

    /** Does nothing. */
    T put(float[] array);

    /** Does nothing. */
    T put(int[] array);

    /** Does nothing. */
    T put(short[] array);

    /** Does nothing. */
    T put(byte[] array);

    /** Does nothing. */
    T put(char[] array);

    /** Does nothing. */
    T put(boolean[] array);

    /** Does nothing. */
    T put(double[] array);

    /** Does nothing. */
    T get(float[] array);

    /** Does nothing. */
    T get(int[] array);

    /** Does nothing. */
    T get(short[] array);

    /** Does nothing. */
    T get(byte[] array);

    /** Does nothing. */
    T get(char[] array);

    /** Does nothing. */
    T get(boolean[] array);

    /** Does nothing. */
    T get(double[] array);

    /** Does nothing. */
    T begin();

    /** Does nothing. */
    T end();

    /** Frees the program. Calling a kernel afterwards throws IllegalStateException. */
    T dispose();

    /** The steps of the latest call. */
    List<ProfileInfo> getProfileInfo();
}
