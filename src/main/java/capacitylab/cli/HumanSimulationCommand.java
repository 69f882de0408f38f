package capacitylab.cli;

import capacitylab.analysis.yoked.HumanTaskSimulation;
import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.data.DataSet;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.human.StimulusPool;
import capacitylab.stats.SampleAtX;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/// The `human simulate` command.
@Command(
        name = "simulate",
        description =
                "Runs networks on both conditions of the paper's human experiment, and prints their mean test accuracy and its standard deviation.")
final class HumanSimulationCommand implements Runnable {
    private static final String ROW_FORMAT = "%-7s %-12s %-24s %s%n";
    private static final int MAX_TRAINING_FACTOR = 10;
    private static final int MAX_NETWORK_COUNT = 1000;

    private final DataSetRepository repository;

    @Spec
    private CommandSpec spec;

    @Option(
            names = "--sigma",
            split = ",",
            paramLabel = "LEVEL",
            defaultValue = "0",
            description = "The levels of hidden noise, from 0 to 0.5.")
    private List<Double> sigmas;

    @Option(
            names = "--input-noise",
            split = ",",
            paramLabel = "LEVEL",
            defaultValue = "0",
            description = "The levels of input noise, from 0 to 5.")
    private List<Double> inputNoises;

    @Option(
            names = "--data",
            paramLabel = "PATH",
            description =
                    "Takes the objects from this data set's training images instead of the built-in novel objects.")
    private Optional<String> dataSource = Optional.empty();

    @Option(
            names = "--training-factor",
            paramLabel = "N",
            description = "Multiplies the paper's training trials, by 1 to 10.")
    private int trainingFactor = 1;

    @Option(
            names = "--networks",
            paramLabel = "N",
            description = "The number of networks for each result; 20 by default.")
    private int networkCount = 20;

    HumanSimulationCommand(DataSetRepository repository) {
        this.repository = repository;
    }

    @Override
    public void run() {
        Ranges.requireRange("--training-factor", trainingFactor, 1, MAX_TRAINING_FACTOR);
        Ranges.requireRange("--networks", networkCount, 2, MAX_NETWORK_COUNT);
        List<YokedNoise> noises = sigmas.stream()
                .flatMap(sigma -> inputNoises.stream().map(inputNoise -> new YokedNoise(sigma, inputNoise)))
                .toList();
        StimulusPool objects = dataSource
                .map(source -> StimulusPool.ofDataSet(DataCommand.openDataSet(
                        repository,
                        source,
                        DataSet.DEFAULT_SHAPE.width(),
                        spec.commandLine().getErr())))
                .orElseGet(StimulusPool::ofBuiltInObjects);
        PrintWriter out = spec.commandLine().getOut();
        out.printf(ROW_FORMAT, "sigma", "input_noise", "objects", "random_pixels");
        for (YokedNoise noise : noises) {
            out.printf(
                    ROW_FORMAT,
                    TextFormats.formatNumber(noise.sigma()),
                    TextFormats.formatNumber(noise.inputNoise()),
                    simulateCondition(Protocol.BUILT_IN_OBJECTS, objects, noise),
                    simulateCondition(Protocol.RANDOM_PIXELS, StimulusPool.ofRandomPixels(), noise));
            out.flush();
        }
    }

    /// Returns the mean and the standard deviation of the test accuracies in the paper's protocol for `stimuli`.
    private String simulateCondition(String stimuli, StimulusPool stimulusPool, YokedNoise noise) {
        Protocol protocol = Protocol.createPaperProtocol(stimuli);
        double[] accuracies = HumanTaskSimulation.computeTestAccuracies(
                protocol.withValue(
                        ProtocolParameter.TRAINING_TRIALS,
                        trainingFactor * protocol.getValue(ProtocolParameter.TRAINING_TRIALS)),
                stimulusPool,
                noise,
                networkCount);
        if (accuracies.length < 2) {
            return (networkCount - accuracies.length) + " diverged";
        }
        SampleAtX sample = SampleAtX.of(0, accuracies);
        return "%s (SD %s%s)"
                .formatted(
                        TextFormats.formatFixed(sample.computeMean(), 3),
                        TextFormats.formatFixed(sample.computeStandardDeviation(), 3),
                        accuracies.length == networkCount
                                ? ""
                                : "; " + (networkCount - accuracies.length) + " diverged");
    }
}
