/** Runs a kernel's bytecode on the JVM itself, with the same meaning as on the compiled devices. */
package dev.lanework.threads;
