package capacitylab.engine.dl4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.data.Condition;
import capacitylab.data.DataSubset;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.UpdateStep;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import capacitylab.random.RunRandomKeys;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

class FiniteDifferenceTest {
    /// Small enough that a ReLU or a max pool rarely switches within one step.
    private static final double STEP_SIZE = 1e-8;

    /// Checks the derivative along a random direction in each parameter group: all filters and dense weights, all
    /// scales, all shifts, and the output bias. For the classroom network each tensor is a separate group. One
    /// image suffices without a hidden dense layer, since batch norm then has many pixels for each channel.
    @Tag("slow")
    @ParameterizedTest
    @CsvSource({
        "classroom, relu, none, 3",
        "classroom, sigmoid, 2, 3",
        "small-alexnet, relu, 8, 3",
        "small-alexnet, sigmoid, none, 3",
        "small-inception, relu, none, 1",
        "small-inception, sigmoid, 2, 1"
    })
    void gradientMatchesFiniteDifferenceInFloat64(
            String network, String activation, String bottleneck, int imageCount) {
        OperationGraph graph = NetworkDefinition.PRESETS
                .load(network)
                .buildGraph(10, Activation.parse(activation), Bottleneck.parse(bottleneck));
        var randomKeys = new RunRandomKeys(1);
        var batch = new Batch(
                DataSubset.createPreview(new SyntheticDataSet(), 1, Condition.NATURAL, 1, randomKeys, imageCount),
                IntStream.range(0, imageCount).boxed().toList(),
                0.2f,
                randomKeys.getTrainingNoiseKey(0));
        var random = new Random(1);
        try (var engine = new Dl4jEngine(graph, DataType.DOUBLE)) {
            engine.restoreState(ModelState.createInitial(graph, randomKeys));
            var groups = engine.getTrainableParameters().values().stream()
                    .collect(Collectors.groupingBy(
                            parameter -> network.equals("classroom")
                                    ? parameter.key()
                                    : parameter.key().replaceAll(".*_", ""),
                            TreeMap::new,
                            Collectors.toList()));
            computeLoss(engine, batch);
            var gradients = new HashMap<String, INDArray>();
            engine.getTrainableParameters()
                    .values()
                    .forEach(parameter -> gradients.put(
                            parameter.key(), engine.getMeanGradient(parameter).dup()));
            groups.forEach((name, group) -> {
                var directions = new ArrayList<INDArray>();
                double derivative = 0;
                for (Dl4jEngine.TrainableParameter parameter : group) {
                    INDArray weights = parameter.weights().array();
                    directions.add(Nd4j.createFromArray(
                                    random.doubles(weights.length(), -0.1, 0.1).toArray())
                            .reshape(weights.shape()));
                    derivative += gradients
                            .get(parameter.key())
                            .mul(directions.getLast())
                            .sumNumber()
                            .doubleValue();
                }
                perturbWeights(group, directions, STEP_SIZE);
                double lossAbove = computeLoss(engine, batch);
                perturbWeights(group, directions, -2 * STEP_SIZE);
                double lossBelow = computeLoss(engine, batch);
                perturbWeights(group, directions, STEP_SIZE);
                assertThat((lossAbove - lossBelow) / (2 * STEP_SIZE))
                        .as(name)
                        .isCloseTo(derivative, within(1e-6 + 1e-5 * Math.abs(derivative)));
                assertThat(Math.abs(derivative)).as(name).isGreaterThan(1e-4);
            });
        }
    }

    private static void perturbWeights(
            List<Dl4jEngine.TrainableParameter> group, List<INDArray> directions, double distance) {
        IntStream.range(0, group.size())
                .forEach(i ->
                        group.get(i).weights().array().addi(directions.get(i).mul(distance)));
    }

    private static double computeLoss(Dl4jEngine engine, Batch batch) {
        engine.trainBatch(batch, UpdateStep.NONE);
        return engine.readAndResetMetrics().getMeanLoss();
    }
}
