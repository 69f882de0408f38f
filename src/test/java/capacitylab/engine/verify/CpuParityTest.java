package capacitylab.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.Kernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.GraphOptions;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.network.UpdateRule;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CpuParityTest extends ParityContract {
    @Override
    EngineBackend createBackend() {
        return EngineBackend.createCpuBackend();
    }

    @Override
    Kernels createKernels() {
        return new CpuKernels(2);
    }

    @Override
    @Tag("vectors")
    @ParameterizedTest
    @MethodSource("createParityCases")
    void eachKernelMatchesItsFloat64Definition(KernelParityCase parityCase) {
        super.eachKernelMatchesItsFloat64Definition(parityCase);
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 32})
    void resultIsIndependentOfThreadCount(int threadCount) {
        assertThat(DeterminismCheck.isDeterministic(new CpuKernels(threadCount), new CpuKernels(1)))
                .isTrue();
    }

    @Test
    void stepCheckDetectsDifferentActivation() {
        OperationGraph relu = Fixtures.TINY_NETWORK.buildGraph(10, Activation.RELU, Bottleneck.NONE);
        OperationGraph sigmoid = Fixtures.TINY_NETWORK.buildGraph(10, Activation.SIGMOID, Bottleneck.NONE);
        try (var candidate = new PlannedEngine(sigmoid, 5, createKernels());
                var reference = new PlannedEngine(relu, 5, createKernels())) {
            ParityTolerance tolerance = ParityTolerance.of(Precision.BF16);
            assertThat(StepParityCheck.compareEngines(relu, 5, 0.1, tolerance, candidate, reference)
                            .isWithinTolerance(tolerance))
                    .isFalse();
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"mobilenet", "densenet-121", "resnet-18", "resnet-50", "vgg-8"})
    void standardNetworkPrefixMatchesDeeplearning4j(String name) {
        NetworkDefinition fullNetwork = NetworkDefinition.PRESETS.load(name);
        var prefixNetwork = new NetworkDefinition(
                name,
                fullNetwork.layers().subList(0, 7),
                Optional.empty(),
                fullNetwork.epsilon(),
                fullNetwork.evenPadding(),
                fullNetwork.imagenetScaling());
        assertParity(prefixNetwork.buildGraph(10, Activation.RELU, Bottleneck.NONE), 0.2, 2);
    }

    @Test
    void frozenBackboneMatchesDeeplearning4j() {
        var network = new NetworkDefinition(
                "n", List.of(new Layer.Downsample(4), new Layer.Residual(3, 8, 2), new Layer.Dense(9)));
        assertParity(
                network.buildGraph(
                        10,
                        new GraphOptions(
                                Activation.SIGMOID,
                                0,
                                Bottleneck.NONE,
                                GraphOptions.HiddenNoise.DEFAULT,
                                GraphOptions.InputStage.NONE,
                                UpdateRule.PLAIN_SGD,
                                true)),
                0.2);
    }
}
