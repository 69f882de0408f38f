package capacitylab.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.OperationGraph;
import capacitylab.random.GaussianGenerator;
import java.nio.FloatBuffer;
import java.util.Map;

/// Runs exported models in ONNX Runtime.
final class OnnxSessions {
    private OnnxSessions() {}

    /// Returns a single-threaded session for the serialised `model`.
    static OrtSession openSession(byte[] model) throws OrtException {
        OrtEnvironment environment = OrtEnvironment.getEnvironment();
        environment.setTelemetry(false);
        try (var options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(1);
            return environment.createSession(model, options);
        }
    }

    /// Asserts that `session` gives the noiseless logits of `graph` with `state` within 1e-4.
    static void assertMatchesCpuEngine(OrtSession session, OperationGraph graph, ModelState state, Batch batch)
            throws OrtException {
        try (var engine = new PlannedEngine(graph, batch.getImageCount(), new CpuKernels(1))) {
            engine.restoreState(state);
            engine.runForwardPass(batch, false);
            float[] expectedLogits =
                    engine.readActivations(graph.getOutputNode().layerIndex());
            assertThat(computeLogits(session, batch, graph.getInputShape()))
                    .containsExactly(expectedLogits, within(1e-4f));
        }
    }

    /// Returns the logits for the unstandardised images of `batch`, concatenated in batch order.
    private static float[] computeLogits(OrtSession session, Batch batch, FeatureMapShape inputShape)
            throws OrtException {
        float[] pixels = new float[inputShape.getElementCount()];
        FloatBuffer planes = FloatBuffer.allocate(batch.getImageCount() * pixels.length);
        for (int imageIndex : batch.indices()) {
            batch.data().getImages().readUpscaled(imageIndex, pixels, new GaussianGenerator());
            for (int channel = 0; channel < 3; channel++) {
                for (int i = channel; i < pixels.length; i += 3) {
                    planes.put(pixels[i]);
                }
            }
        }
        long[] shape = {batch.getImageCount(), 3, inputShape.height(), inputShape.width()};
        try (OnnxTensor images = OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), planes.flip(), shape);
                OrtSession.Result result = session.run(Map.of("images", images))) {
            return ((OnnxTensor) result.get("logits").orElseThrow())
                    .getFloatBuffer()
                    .array();
        }
    }
}
