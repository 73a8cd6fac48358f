/**
 * The only way from Java into the native engine. It is public so that {@code com.aparapi} can call it, and is not an
 * API for programs. {@link dev.lanework.bridge.Backend} lists devices; {@link dev.lanework.bridge.Launcher} runs
 * kernels on them.
 */
package dev.lanework.bridge;
