/** A matrix times a vector, then a sigmoid: each work-item walks its own row. */
public class DenseLayer extends Workload {
    final float[] input = floats(1000, -1, 1, 1), weights, activations;

    DenseLayer(int scale) {
        activations = new float[count(4000, scale)];
        weights = floats(activations.length * input.length, -0.1f, 0.1f, 2);
    }

    @Override public void run() { plain(getGlobalId(), 0); }

    @Override void plain(int id, int pass) {
        float sum = 0;
        for (int i = 0; i < input.length; i++) sum += weights[id * input.length + i] * input[i];
        activations[id] = 1f / (1f + exp(-sum));
    }

    @Override int items() { return activations.length; }
    @Override Object output() { return activations; }
    @Override double tolerance() { return 1e-6; }
}
