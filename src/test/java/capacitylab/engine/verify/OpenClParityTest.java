package capacitylab.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.engine.gpu.GpuKernels;
import capacitylab.engine.plan.Kernels;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.training.TrainingControl;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class OpenClParityTest extends ParityContract {
    @Override
    Kernels createKernels() {
        return new GpuKernels(Fixtures.getOpenClDevice(), Precision.FLOAT32);
    }

    @Override
    EngineBackend createBackend() {
        return EngineBackend.createGpuBackend(EngineType.OPENCL, List.of(Fixtures.getOpenClDevice()));
    }

    @Test
    void oversizedBufferErrorSuggestsRemedy() {
        try (Kernels kernels = createKernels()) {
            assertThatThrownBy(() -> kernels.allocateBuffer(1L << 40))
                    .hasMessageContainingAll("out of memory", "smaller batch");
        }
    }

    @Test
    void rejectedBufferDoesNotCountAsAllocated() {
        try (Kernels kernels = createKernels()) {
            assertThatThrownBy(() -> kernels.allocateBuffer(1L << 40)).isInstanceOf(UserFacingException.class);
            assertThat(kernels.allocateBuffer(8).floatCount()).isEqualTo(8);
        }
    }

    @Test
    void runWithSigmaChangeMatchesCpu(@TempDir Path directory) {
        var losses = new ArrayList<Double>();
        for (EngineBackend backend : List.of(EngineBackend.createCpuBackend(), createBackend())) {
            var trainingControl = new TrainingControl();
            var experimentDirectory = new ExperimentDirectory(directory.resolve(backend.name()));
            ExperimentRunner.Listener sigmaIncreaser = (run, _) -> trainingControl.setSigma(
                    run.getResult().getSettings(),
                    run.getResult().metricsRecords().size() < 4 ? 0.1 : 1);
            new ExperimentRunner(backend, trainingControl, sigmaIncreaser)
                    .runExperiment(
                            Fixtures.createTinyExperiment().withAssignment("activation=sigmoid"),
                            new SyntheticDataSet(),
                            experimentDirectory);
            losses.add(experimentDirectory
                    .readResults()
                    .getFirst()
                    .findTestMetrics()
                    .orElseThrow()
                    .getMeanLoss());
        }
        assertThat(losses.getLast()).isCloseTo(losses.getFirst(), within(1e-3));
    }
}
