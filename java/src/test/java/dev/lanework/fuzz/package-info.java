/**
 * A differential fuzzer. It writes random kernels as Java source, runs each on the JVM and on a compiled device, and
 * shrinks any that disagree. Kernels are free of races and always end, so the JVM's answer is the only right one.
 */
package dev.lanework.fuzz;
