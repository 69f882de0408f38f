package capacitylab.cli;

import capacitylab.data.Condition;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.benchmark.ThroughputBenchmark;
import capacitylab.engine.select.BackendSelector;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.NetworkDefinition;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.training.RunBenchmark;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ObjectNode;

/// The `bench` command, which measures the training throughput of one configuration.
@Command(name = "bench", description = "Measures training speed, at sigma 0.5 unless --set says otherwise.")
final class BenchmarkCommand implements Runnable {
    private final BackendSelector backendSelector;

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "NETWORK",
            description =
                    "classroom, small-alexnet, small-inception, densenet-121, mobilenet, resnet-18, resnet-50, vgg-8, or a network's JSON file.")
    private String network;

    @Option(names = "--batch", paramLabel = "N", description = "Images in a step (128).")
    private int batchSize = 128;

    @Option(names = "--seconds", paramLabel = "S", description = "How long to warm up, and then to measure (4).")
    private double seconds = 4;

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Mixin
    private TrainingOptions options;

    BenchmarkCommand(BackendSelector backendSelector) {
        this.backendSelector = backendSelector;
    }

    @Override
    public void run() {
        Ranges.requireRange("--seconds", seconds, 0, 3600);
        Experiment experiment = options.applyAssignments(createExperiment(List.of(network), batchSize));
        List<RunSettings> runs = experiment.expandRuns();
        if (runs.size() > 1) {
            throw new UserFacingException("bench measures one configuration, but --set gives " + runs.size()
                    + ". Specify one value for each setting");
        }
        RunSettings settings = runs.getFirst();
        EngineBackend backend = options.selectBackend(
                backendSelector, experiment, spec.commandLine().getErr());
        ThroughputBenchmark result = new RunBenchmark(settings, backend).measureTraining(1, seconds);
        ObjectNode report = JsonFiles.MAPPER.valueToTree(result);
        report.put("network", settings.getNetwork().name())
                .put("batch", settings.getBatchSize())
                .put("sigma", settings.getSigma())
                .put("engine", backend.name())
                .put("device", backend.device());
        String summary = "%s images/s: %s, batch %s, sigma %s, with %s"
                .formatted(
                        result.imagesPerSecond(),
                        settings.getNetwork().name(),
                        settings.getBatchSize(),
                        TextFormats.formatNumber(settings.getSigma()),
                        backend.getDescription());
        spec.commandLine().getOut().println(json ? report.toString() : summary);
    }

    /// Returns the default benchmark experiment: `networks` on natural images, at sigma 0.5.
    static Experiment createExperiment(List<String> networks, int batchSize) {
        return Experiment.load("classroom")
                .withValues(
                        Settings.NETWORK,
                        networks.stream().map(NetworkDefinition.PRESETS::load).toList())
                .withSetting(Settings.CONDITION, Condition.NATURAL)
                .withSetting(Settings.SIGMA, 0.5)
                .withSetting(Settings.BATCH, batchSize);
    }
}
