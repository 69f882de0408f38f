package capacitylab.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.engine.Batch;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.ModelState;
import capacitylab.engine.Precision;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.UpdateStep;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.random.RandomKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Tests which gradient errors make [StepParityCheck] repeat its comparison on another batch.
class StepParityCheckTest {
    private static final int IMAGE_COUNT = 5;
    private static final OperationGraph GRAPH = new NetworkDefinition(
                    "flips",
                    List.of(
                            new Layer.AveragePool(2, 2),
                            new Layer.Conv(8, 3, 1),
                            new Layer.MaxPool(2, 2),
                            new Layer.Dense(32)))
            .buildGraph(10, Activation.RELU, Bottleneck.NONE);

    /// Accepts the outputs of rounded weights, but not the gradients of their flips.
    private static final ParityTolerance FLIP_SENSITIVE_TOLERANCE = new ParityTolerance(1e-4, 6e-2, 3e-2);

    @ParameterizedTest
    @EnumSource(Precision.class)
    void transientGradientFaultFails(Precision precision) {
        var engine = new FaultyEngine();
        engine.isFaultyCall = callIndex -> callIndex == 0;

        assertThat(passesCheck(engine, ParityTolerance.of(precision))).isFalse();
    }

    @Test
    void flipsAloneAreRetriedOnAnotherBatch() {
        var engine = new FaultyEngine();
        engine.roundsFirstBatch = true;

        assertThat(passesCheck(engine, FLIP_SENSITIVE_TOLERANCE)).isTrue();
        assertThat(engine.comparedNoiseKeys).hasSize(2);
    }

    @Test
    void transientGradientFaultAmongFlipsFails() {
        var engine = new FaultyEngine();
        engine.roundsFirstBatch = true;
        engine.isFaultyCall = callIndex -> callIndex == 0;

        assertThat(passesCheck(engine, FLIP_SENSITIVE_TOLERANCE)).isFalse();
    }

    @Test
    void reproducibleGradientFaultAmongFlipsFails() {
        var engine = new FaultyEngine();
        engine.roundsFirstBatch = true;
        engine.isFaultyCall = _ -> engine.comparedNoiseKeys.size() == 1;

        assertThat(passesCheck(engine, FLIP_SENSITIVE_TOLERANCE)).isFalse();
    }

    private static boolean passesCheck(TrainingEngine engine, ParityTolerance tolerance) {
        try (engine;
                TrainingEngine reference = createEngine()) {
            return StepParityCheck.compareEngines(GRAPH, IMAGE_COUNT, 0.1, tolerance, engine, reference)
                    .isWithinTolerance(tolerance);
        }
    }

    private static TrainingEngine createEngine() {
        return new PlannedEngine(GRAPH, IMAGE_COUNT, new CpuKernels(1));
    }

    /// The `cpu` engine, with optional rounding of its weights and an optional fault in one gradient.
    private static final class FaultyEngine implements TrainingEngine {
        /// Keeps the 8 significant bits of bf16.
        private static final int BF16_MASK = 0xFFFF0000;

        /// The noise keys of the batches whose gradients were read.
        final List<RandomKey> comparedNoiseKeys = new ArrayList<>();

        /// Whether to corrupt a gradient, given the zero-based index of the call to [#readGradients].
        IntPredicate isFaultyCall = _ -> false;

        boolean roundsFirstBatch;

        private final TrainingEngine delegate = createEngine();
        private int callCount;
        private RandomKey lastNoiseKey;
        private boolean isFirstBatch = true;

        @Override
        public void restoreState(ModelState state) {
            var tensors = new HashMap<>(state.tensors());
            if (roundsFirstBatch && isFirstBatch) {
                tensors.replaceAll((_, values) -> truncateToBf16(values));
            }
            delegate.restoreState(new ModelState(tensors));
        }

        private static float[] truncateToBf16(float[] values) {
            float[] truncated = new float[values.length];
            for (int i = 0; i < values.length; i++) {
                truncated[i] = Float.intBitsToFloat(Float.floatToRawIntBits(values[i]) & BF16_MASK);
            }
            return truncated;
        }

        @Override
        public Map<String, float[]> readGradients() {
            if (!comparedNoiseKeys.contains(lastNoiseKey)) {
                comparedNoiseKeys.add(lastNoiseKey);
            }
            Map<String, float[]> gradients = delegate.readGradients();
            if (isFaultyCall.test(callCount++)) {
                float[] gradient =
                        gradients.get(GRAPH.getParameters().getFirst().name());
                for (int i = 0; i < gradient.length; i += 2) {
                    gradient[i] = 0;
                }
            }
            return gradients;
        }

        @Override
        public BitSet getLastCorrectImages() {
            return delegate.getLastCorrectImages();
        }

        @Override
        public void trainBatch(Batch batch, UpdateStep step) {
            lastNoiseKey = batch.noiseKey();
            delegate.trainBatch(batch, step);
        }

        @Override
        public void calibrateBatchNorm(List<Batch> batches) {
            delegate.calibrateBatchNorm(batches);
        }

        @Override
        public void evaluateBatch(Batch batch) {
            isFirstBatch = false;
            delegate.evaluateBatch(batch);
        }

        @Override
        public BatchMetrics readAndResetMetrics() {
            return delegate.readAndResetMetrics();
        }

        @Override
        public float[] readActivations(int layer) {
            return delegate.readActivations(layer);
        }

        @Override
        public ModelState readState() {
            return delegate.readState();
        }

        @Override
        public void close() {
            delegate.close();
        }
    }
}
