package capacitylab.cli;

import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.benchmark.ThroughputBenchmark;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.network.OperationGraph;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.training.RunBenchmark;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Median;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The `race` command, which times the `cpu` engine and PyTorch alternately.
@Command(
        name = "race",
        description =
                "Times the cpu engine and PyTorch in turn, and prints their median ratios. Several values of a setting give a row each; sigma is 0.5 and batch 128 unless --set says otherwise.")
final class PyTorchComparisonCommand implements Runnable {
    private static final String ROW_FORMAT = "%-16s %5s %5s %-10s %-10s %9s %9s %-13s %5s  %-9s  %s%n";

    private static final int WARM_UP_BATCH_SIZE = 4;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "NETWORK", arity = "1..*", description = "Presets, or networks' JSON files.")
    private List<String> networks;

    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE[,VALUE...]",
            description = "Changes a setting of a run, such as sigma, batch or noiseType.")
    private List<String> assignments = new ArrayList<>();

    @Option(names = "--evaluate", description = "Times testing instead of training.")
    private boolean measureEvaluation;

    @Option(names = "--compile", description = "Lets PyTorch try torch.compile too, which takes minutes.")
    private boolean useTorchCompile;

    @Option(names = "--turns", paramLabel = "N", description = "The number of measurements for each row (3).")
    private int roundCount = 3;

    @Option(names = "--seconds", paramLabel = "S", description = "The duration of each measurement (2).")
    private double seconds = 2;

    @Option(names = "--python", paramLabel = "PROGRAM", description = "A Python interpreter with PyTorch (python3).")
    private String python = "python3";

    @Override
    public void run() {
        Ranges.requireRange("--turns", roundCount, 1, 100);
        Ranges.requireRange("--seconds", seconds, 0, 3600);
        List<RunSettings> configurations = BenchmarkCommand.createExperiment(networks, 128)
                .withAssignments(assignments)
                .expandRuns();
        configurations.forEach(settings -> settings.buildGraph(10));
        spec.commandLine()
                .getOut()
                .printf(
                        ROW_FORMAT,
                        "network",
                        "batch",
                        "sigma",
                        "activation",
                        "bottleneck",
                        "cpu",
                        "PyTorch",
                        "configuration",
                        "ratio",
                        "range",
                        "other settings")
                .flush();
        for (RunSettings settings : configurations) {
            warmUpKernels(settings);
            compareThroughput(settings);
        }
    }

    /// Triggers JIT compilation of the kernels for `settings`. Small batches minimise the time spent in
    /// interpreted code.
    private void warmUpKernels(RunSettings settings) {
        OperationGraph graph = settings.buildGraph(10);
        int batchSize = Math.min(settings.getBatchSize(), WARM_UP_BATCH_SIZE);
        ThroughputBenchmark.measureThroughput(
                EngineBackend.createCpuBackend().slotProvider().createSlots(graph, batchSize, settings.getPrecision()),
                graph,
                batchSize,
                settings.getCondition(),
                settings.getSigma(),
                !measureEvaluation,
                seconds / 2);
    }

    private void compareThroughput(RunSettings settings) {
        double[] cpuThroughputs = new double[roundCount];
        double[] pyTorchThroughputs = new double[roundCount];
        String fastestConfiguration = "";
        // Measure before PyTorch starts, so that a single round never needs the memory of both processes.
        cpuThroughputs[0] = measureThroughput(settings);
        var options = new ArrayList<String>();
        options.addAll(useTorchCompile ? List.of("--compile") : List.of());
        options.addAll(measureEvaluation ? List.of("--evaluate") : List.of());
        try (var pyTorch = new PyTorchBenchmarkProcess(python, settings, seconds, options)) {
            for (int round = 0; round < roundCount; round++) {
                cpuThroughputs[round] = round == 0 ? cpuThroughputs[0] : measureThroughput(settings);
                Map.Entry<String, Double> fastest =
                        Collections.max(pyTorch.measureThroughput().entrySet(), Map.Entry.comparingByValue());
                fastestConfiguration = fastest.getKey();
                pyTorchThroughputs[round] = fastest.getValue();
            }
        }
        double[] ratios = IntStream.range(0, roundCount)
                .mapToDouble(round -> cpuThroughputs[round] / pyTorchThroughputs[round])
                .sorted()
                .toArray();
        spec.commandLine()
                .getOut()
                .printf(
                        ROW_FORMAT,
                        settings.getNetwork().name(),
                        settings.getBatchSize(),
                        TextFormats.formatNumber(settings.getSigma()),
                        settings.getActivation().getKeyword(),
                        settings.getBottleneck(),
                        TextFormats.formatFixed(computeMedian(cpuThroughputs), 1),
                        TextFormats.formatFixed(computeMedian(pyTorchThroughputs), 1),
                        fastestConfiguration,
                        TextFormats.formatFixed(computeMedian(ratios), 2),
                        TextFormats.formatFixed(ratios[0], 2) + "-"
                                + TextFormats.formatFixed(ratios[roundCount - 1], 2),
                        Settings.RUN_SETTINGS.stream()
                                .filter(setting ->
                                        setting.getDefaultValue().isPresent() && !settings.isDefault(setting))
                                .map(setting -> setting + "=" + setting.formatValueIn(settings))
                                .collect(Collectors.joining(" ")))
                .flush();
    }

    private double measureThroughput(RunSettings settings) {
        var benchmark = new RunBenchmark(settings, EngineBackend.createCpuBackend());
        return (measureEvaluation ? benchmark.measureEvaluation(seconds) : benchmark.measureTraining(1, seconds))
                .imagesPerSecond();
    }

    private static double computeMedian(double[] values) {
        return Median.withDefaults().withCopy(true).evaluate(values);
    }
}
