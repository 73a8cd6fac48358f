package com.aparapi;

/** The part of {@link Kernel} that holds the overloads of {@code put} and {@code get}. */
abstract class KernelTransfers extends KernelIds {
    abstract Kernel upload(Object array);

    abstract Kernel download(Object array);

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(boolean[] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(boolean[][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(boolean[][][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(byte[] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(byte[][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(byte[][][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(char[] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(char[][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(char[][][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(short[] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(short[][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(short[][][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(int[] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(int[][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(int[][][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(long[] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(long[][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(long[][][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(float[] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(float[][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(float[][][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(double[] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(double[][] array) {
        return upload(array);
    }

    /** Makes the next call upload the array. Only explicit mode needs it. */
    public Kernel put(double[][][] array) {
        return upload(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(boolean[] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(boolean[][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(boolean[][][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(byte[] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(byte[][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(byte[][][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(char[] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(char[][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(char[][][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(short[] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(short[][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(short[][][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(int[] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(int[][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(int[][][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(long[] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(long[][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(long[][][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(float[] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(float[][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(float[][][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(double[] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(double[][] array) {
        return download(array);
    }

    /** Downloads what kernels wrote to the array. Only explicit mode needs it. */
    public Kernel get(double[][][] array) {
        return download(array);
    }
}
