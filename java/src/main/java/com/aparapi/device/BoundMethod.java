package com.aparapi.device;

import com.aparapi.Range;
import com.aparapi.opencl.OpenCL;
import dev.lanework.bridge.BadRangeException;
import dev.lanework.bridge.DeviceFailedException;
import dev.lanework.bridge.UserProgram;
import dev.lanework.bridge.UserProgram.Passing;
import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** A method of a bound interface, as the kernel of the same name. */
final class BoundMethod {
    private static final Map<Class<?>, String> TYPES = Map.of(boolean.class, "uchar", byte.class, "char",
            char.class, "ushort", short.class, "short", int.class, "int", long.class, "long",
            float.class, "float", double.class, "double");
    private static final Map<String, Integer> SIZES =
            Map.of("uchar", 1, "char", 1, "ushort", 2, "short", 2, "int", 4, "float", 4, "long", 8, "double", 8);

    private final Method method;
    private final List<Argument> arguments = new ArrayList<>();
    private int rangePosition = -1;

    /** Throws IllegalStateException if the method cannot stand for a kernel. */
    BoundMethod(Method method) {
        this.method = method;
        Parameter[] parameters = method.getParameters();
        for (int position = 0; position < parameters.length; position++) {
            if (parameters[position].getType() == Range.class && rangePosition < 0) {
                rangePosition = position;
            } else {
                arguments.add(describe(parameters[position], position));
            }
        }
        if (rangePosition < 0) {
            throw fault("it has no Range parameter");
        }
        if (method.getReturnType().isPrimitive() && method.getReturnType() != void.class) {
            throw fault("it must return the interface or nothing");
        }
    }

    private Argument describe(Parameter parameter, int position) {
        Class<?> type = parameter.getType();
        String element = TYPES.get(type.isArray() ? type.getComponentType() : type);
        for (Annotation mark : parameter.getAnnotations()) {
            Argument argument = new Argument(position, element);
            if (mark instanceof OpenCL.Arg) {
                argument.declare(Passing.VALUE, "", ((OpenCL.Arg) mark).value());
            } else if (mark instanceof OpenCL.GlobalReadOnly) {
                argument.declare(Passing.READ, "global", ((OpenCL.GlobalReadOnly) mark).value());
            } else if (mark instanceof OpenCL.GlobalWriteOnly) {
                argument.declare(Passing.WRITTEN, "global", ((OpenCL.GlobalWriteOnly) mark).value());
            } else if (mark instanceof OpenCL.GlobalReadWrite) {
                argument.declare(Passing.WRITTEN, "global", ((OpenCL.GlobalReadWrite) mark).value());
            } else if (mark instanceof OpenCL.Constant) {
                argument.declare(Passing.READ, "constant", ((OpenCL.Constant) mark).value());
            } else if (mark instanceof OpenCL.Local) {
                argument.declare(Passing.LOCAL, "local", ((OpenCL.Local) mark).value());
            }
            if (argument.passing != null && element != null && type.isArray() != (argument.passing == Passing.VALUE)) {
                return argument;
            }
        }
        throw fault("parameter " + position + " must be a primitive with @Arg, or an array of primitives with "
                + "@GlobalReadOnly, @GlobalWriteOnly, @GlobalReadWrite, @Constant or @Local");
    }

    private IllegalStateException fault(String reason) {
        return new IllegalStateException(
                "Cannot bind " + method.getDeclaringClass().getName() + "." + method.getName() + ": " + reason);
    }

    /** The kernel that the method's own annotation defines. */
    String source() {
        OpenCL.Kernel body = method.getAnnotation(OpenCL.Kernel.class);
        if (body == null) {
            throw fault("it has no @Kernel, and the interface has no @Source or @Resource");
        }
        return arguments.stream().map(argument -> argument.declaration).collect(
                Collectors.joining(", ", "kernel void " + method.getName() + "(", ") {\n" + body.value() + "\n}\n"));
    }

    /** Returns the nanoseconds of each phase. */
    long[] run(UserProgram program, Object[] values) throws BadRangeException, DeviceFailedException {
        Range range = (Range) Objects.requireNonNull(values[rangePosition], "The range is null");
        UserProgram.Call call = new UserProgram.Call(arguments.size());
        for (Argument argument : arguments) {
            Object value = Objects.requireNonNull(values[argument.position], argument.declaration);
            long size = SIZES.get(argument.element);
            if (argument.passing == Passing.VALUE) {
                call.addValue(size, bitsOf(value));
            } else {
                call.addArray(argument.passing, size * Array.getLength(value), value);
            }
        }
        int[] sizes = {range.getGlobalSize(0), range.getGlobalSize(1), range.getGlobalSize(2),
            range.getLocalSize(0), range.getLocalSize(1), range.getLocalSize(2)};
        return program.run(method.getName(), call, range.getDims(), sizes, range.isLocalIsDerived());
    }

    private static long bitsOf(Object value) {
        if (value instanceof Float) {
            return Float.floatToRawIntBits((Float) value);
        }
        if (value instanceof Double) {
            return Double.doubleToRawLongBits((Double) value);
        }
        if (value instanceof Boolean) {
            return (Boolean) value ? 1 : 0;
        }
        return value instanceof Character ? (Character) value : ((Number) value).longValue();
    }

    private static final class Argument {
        final int position;
        final String element;
        Passing passing;
        String declaration;

        Argument(int position, String element) {
            this.position = position;
            this.element = element;
        }

        void declare(Passing how, String space, String name) {
            passing = how;
            declaration = (how == Passing.VALUE ? element : space + " " + element + "*") + " " + name;
        }
    }
}
