package dev.lanework;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets a kernel's floating-point results differ from the JVM's in their last bits, and from one device to another.
 * Compiled code may then fuse a multiplication with an addition, estimate quotients and square roots, and compute
 * {@code (float) Math.exp(x)} and its like in {@code float}. An estimate may give NaN where the exact result is
 * infinite, and take a denormal for zero. Integer arithmetic and checks do not change.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface FastMath {}
