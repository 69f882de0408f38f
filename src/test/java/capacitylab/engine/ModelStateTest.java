package capacitylab.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import java.util.DoubleSummaryStatistics;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ModelStateTest {
    @Test
    void initialWeightsAreGlorotUniform() {
        OperationGraph graph =
                NetworkDefinition.PRESETS.load("classroom").buildGraph(10, Activation.RELU, Bottleneck.NONE);
        float[] weights = ModelState.createInitial(graph, new RunRandomKeys(1)).getTensor("layer5.weights");
        DoubleSummaryStatistics magnitudes = IntStream.range(0, weights.length)
                .mapToDouble(i -> Math.abs(weights[i]))
                .summaryStatistics();
        double limit = Math.sqrt(6.0 / (3 * 3 * 32 + 3 * 3 * 64));
        assertThat(magnitudes.getMax()).isBetween(0.999 * limit, limit);
        assertThat(magnitudes.getAverage()).isCloseTo(limit / 2, within(limit / 100));
        assertThat(ModelState.createInitial(graph, new RunRandomKeys(2)).getTensor("layer5.weights"))
                .isNotEqualTo(weights);
    }
}
