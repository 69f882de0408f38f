package capacitylab.cli;

import capacitylab.cli.CheckReport.Result;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.benchmark.StepProfile;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.settings.RunSettings;
import capacitylab.training.RunBenchmark;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/// The rows of `check` that time a GPU. A row fails only if its measurement cannot be made.
record SpeedChecks(CheckReport report, GpuDevice gpu, EngineBackend backend) {
    private static final double MEASUREMENT_SECONDS = 0.5;
    private static final int SLOWEST_OPERATION_COUNT = 5;

    /// Adds a throughput row for each of `runs`. `torch.compile` takes up to a minute per run, so several PyTorch
    /// processes compile concurrently before any is timed.
    void addSpeedRows(List<RunSettings> runs, Optional<String> python) {
        int processCount = Math.max(1, Runtime.getRuntime().availableProcessors() / 2);
        for (List<RunSettings> group :
                runs.stream().gather(Gatherers.windowFixed(processCount)).toList()) {
            var processes = new ArrayList<PyTorchBenchmarkProcess>();
            try {
                python.ifPresent(program -> group.forEach(run -> processes.add(startPyTorch(program, run))));
                processes.forEach(SpeedChecks::waitIgnoringErrors);
                for (int i = 0; i < group.size(); i++) {
                    RunSettings run = group.get(i);
                    Optional<PyTorchBenchmarkProcess> pyTorch =
                            processes.stream().skip(i).findFirst();
                    report.addRow("images/s, " + describeRun(run), () -> measureSpeed(run, pyTorch));
                }
            } finally {
                processes.forEach(PyTorchBenchmarkProcess::close);
            }
        }
    }

    void addProfileRows(List<RunSettings> runs) {
        for (RunSettings run : runs) {
            report.addRow("profile, " + describeRun(run), () -> {
                StepProfile profile =
                        StepProfile.profileStep(gpu, run.getPrecision(), run.buildGraph(10), run.getBatchSize());
                return new Result(
                        true,
                        Stream.of(
                                        Stream.of(Map.entry(
                                                "total, with each operation timed separately", profile.sumSeconds())),
                                        profile.sumByKind().stream(),
                                        profile.listSlowestOperations(SLOWEST_OPERATION_COUNT).stream())
                                .flatMap(entries -> entries)
                                .map(entry -> "%7s us  %s"
                                        .formatted(TextFormats.formatFixed(1e6 * entry.getValue(), 0), entry.getKey()))
                                .collect(Collectors.joining("\n", "\n", "")));
            });
        }
    }

    private PyTorchBenchmarkProcess startPyTorch(String python, RunSettings run) {
        List<String> options =
                gpu.isGraphicsProcessor() ? List.of("--device=cuda", "--streams=" + countEngineSlots(run)) : List.of();
        return new PyTorchBenchmarkProcess(python, run, MEASUREMENT_SECONDS, options);
    }

    private static void waitIgnoringErrors(PyTorchBenchmarkProcess pyTorch) {
        try {
            pyTorch.waitUntilReady();
        } catch (UserFacingException _) {
            // The error is reported in that process's row.
        }
    }

    private Result measureSpeed(RunSettings run, Optional<PyTorchBenchmarkProcess> pyTorch) {
        double singleThroughput = new RunBenchmark(run, backend)
                .measureTraining(1, MEASUREMENT_SECONDS)
                .imagesPerSecond();
        int slotCount = countEngineSlots(run);
        double sweepThroughput = slotCount == 1
                ? singleThroughput
                : new RunBenchmark(run, backend)
                        .measureTraining(slotCount, MEASUREMENT_SECONDS)
                        .imagesPerSecond();
        var detail = new StringBuilder("one run %s, a sweep with %s at once %s"
                .formatted(formatThroughput(singleThroughput), slotCount, formatThroughput(sweepThroughput)));
        try {
            pyTorch.ifPresent(process -> process.measureThroughput()
                    .forEach((configuration, throughput) ->
                            detail.append("\nPyTorch, %s: %s (one run is %sx, a sweep %sx)"
                                    .formatted(
                                            configuration,
                                            formatThroughput(throughput),
                                            TextFormats.formatFixed(singleThroughput / throughput, 2),
                                            TextFormats.formatFixed(sweepThroughput / throughput, 2)))));
            return new Result(true, detail.toString());
        } catch (UserFacingException e) {
            return new Result(false, detail + "\n" + UserFacingException.describeError(e));
        }
    }

    private int countEngineSlots(RunSettings run) {
        return backend.slotProvider()
                .createSlots(run.buildGraph(10), run.getBatchSize(), run.getPrecision())
                .size();
    }

    private static String formatThroughput(double imagesPerSecond) {
        return TextFormats.formatCount(Math.round(imagesPerSecond));
    }

    private static String describeRun(RunSettings run) {
        return run.getNetwork().name() + ", " + run.getPrecision().getKeyword();
    }
}
