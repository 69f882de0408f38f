package capacitylab.evaluation;

import capacitylab.engine.Batch;
import capacitylab.engine.TrainingEngine;
import capacitylab.error.UserFacingException;
import capacitylab.network.OperationGraph;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/// A network's logits for a sequence of images.
public final class Predictions {
    private final List<float[]> logits;

    private Predictions(List<float[]> logits) {
        this.logits = logits;
    }

    /// Evaluates `batches` in order, with the current state of `engine`.
    ///
    /// @param afterBatch called after each batch, while the engine holds that batch's activations
    /// @throws UserFacingException if a logit is not finite
    static Predictions compute(TrainingEngine engine, OperationGraph graph, List<Batch> batches, Runnable afterBatch) {
        int classCount = graph.getOutputNode().shape().getElementCount();
        var logits = new ArrayList<float[]>();
        for (Batch batch : batches) {
            engine.evaluateBatch(batch);
            float[] values = engine.readActivations(graph.getOutputNode().layerIndex());
            if (!IntStream.range(0, values.length).allMatch(i -> Float.isFinite(values[i]))) {
                throw new UserFacingException("The network's logits are not finite. Use less noise, or another run");
            }
            for (int i = 0; i < batch.getImageCount(); i++) {
                logits.add(Arrays.copyOfRange(values, i * classCount, (i + 1) * classCount));
            }
            afterBatch.run();
        }
        return new Predictions(logits);
    }

    public int getImageCount() {
        return logits.size();
    }

    /// Returns a copy of the logits of one image, indexed by class.
    public float[] getLogits(int imageIndex) {
        return logits.get(imageIndex).clone();
    }

    /// Returns the class with the largest logit. A tie goes to the first class, as it does in the engines.
    public int getPrediction(int imageIndex) {
        float[] values = logits.get(imageIndex);
        return IntStream.range(1, values.length).reduce(0, (best, k) -> values[k] > values[best] ? k : best);
    }

    /// Returns the softmax probability of the predicted class.
    public double computeConfidence(int imageIndex) {
        float[] values = logits.get(imageIndex);
        double maxLogit = values[getPrediction(imageIndex)];
        return 1
                / IntStream.range(0, values.length)
                        .mapToDouble(k -> StrictMath.exp(values[k] - maxLogit))
                        .sum();
    }
}
