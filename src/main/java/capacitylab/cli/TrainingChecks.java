package capacitylab.cli;

import capacitylab.analysis.replication.PublishedResults;
import capacitylab.cli.CheckReport.Result;
import capacitylab.data.Condition;
import capacitylab.data.DataSet;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.engine.BatchMetrics;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.training.RunBenchmark;
import capacitylab.training.TrainingControl;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;

/// The rows of `check` that train whole experiments, as `run` does.
record TrainingChecks(CheckReport report, EngineBackend backend) {
    private record TimedResults(List<RunResult> runs, double seconds) {}

    /// Returns the paper's run that needs no data set: small-inception on 50,000 random-pixel images for 100 epochs.
    static Experiment createPaperExperiment(Precision precision) {
        return Experiment.load("small-inception")
                .withSetting(Settings.CONDITION, Condition.RANDOM_PIXELS)
                .withSetting(Settings.SIGMA, 0.3)
                .withSetting(Settings.SEED, 1L)
                .withSetting(Settings.PRECISION, precision);
    }

    /// Trains the classroom experiment and checks its accuracies against the bounds in the `cpu` engine's tests.
    void addEffectRow(DataSet data) {
        report.addRow("classroom effect", () -> {
            TimedResults results = trainExperiment(Experiment.load("classroom"), data);
            double[] actual = results.runs.stream()
                    .mapToDouble(TrainingChecks::getAccuracy)
                    .toArray();
            boolean passed = actual[0] >= 0.98
                    && actual[1] >= 0.98
                    && actual[2] >= 0.98
                    && actual[3] >= 0.65
                    && actual[4] <= 0.25
                    && actual[5] <= 0.25;
            String accuracies = Arrays.stream(actual)
                    .mapToObj(value -> TextFormats.formatFixed(value, 3))
                    .collect(Collectors.joining(" "));
            return new Result(
                    passed,
                    accuracies + " on " + data.getName() + " in " + TextFormats.formatDuration(results.seconds));
        });
    }

    /// Trains `experiment`. The row fails only if a run diverges, because the published values were read from a
    /// plot.
    ///
    /// @param maxSeconds the experiment is skipped if the benchmark predicts a longer duration
    void addPaperRow(Experiment experiment, double maxSeconds) {
        report.addRow("the paper's scale", () -> {
            List<RunSettings> runs = experiment.expandRuns();
            double imageCount = runs.stream()
                    .mapToDouble(run -> (double) run.getEpochs() * run.getImagesPerClass() * experiment.getClassCount())
                    .sum();
            double benchmarkThroughput = new RunBenchmark(runs.getFirst(), backend)
                    .measureTraining(runs.size(), 1)
                    .imagesPerSecond();
            if (imageCount / benchmarkThroughput > maxSeconds) {
                return new Result(
                        true,
                        "skipped, as it would take " + TextFormats.formatDuration(imageCount / benchmarkThroughput)
                                + ". Use --only paper");
            }
            TimedResults results = trainExperiment(experiment, new SyntheticDataSet());
            String speed = "%s images/s over %s s, which is %s %% of the benchmark's %s"
                    .formatted(
                            TextFormats.formatCount(Math.round(imageCount / results.seconds)),
                            TextFormats.formatFixed(results.seconds, 1),
                            TextFormats.formatFixed(100 * imageCount / results.seconds / benchmarkThroughput, 0),
                            TextFormats.formatCount(Math.round(benchmarkThroughput)));
            return new Result(
                    results.runs.stream().allMatch(RunResult::isIncludedInAnalysis),
                    results.runs.stream()
                            .map(TrainingChecks::describeResult)
                            .collect(Collectors.joining("\n", speed + "\n", "")));
        });
    }

    private static String describeResult(RunResult run) {
        RunSettings settings = run.getSettings();
        String published = PublishedResults.findNoiseSweep(settings, settings.getImagesPerClass()).stream()
                .filter(point -> point.x() == settings.getSigma())
                .map(point -> ", published " + TextFormats.formatFixed(point.computeMean(), 2))
                .collect(Collectors.joining());
        return "sigma %s, rate %s, seed %s, %s: %s in %s s, training accuracy %s%s"
                .formatted(
                        TextFormats.formatNumber(settings.getSigma()),
                        TextFormats.formatNumber(settings.getLearningRate()),
                        settings.getSeed(),
                        settings.getPrecision().getKeyword(),
                        run.record().status().getKeyword(),
                        TextFormats.formatFixed(run.getElapsedSeconds(), 1),
                        TextFormats.formatFixed(getAccuracy(run), 3),
                        published);
    }

    private static double getAccuracy(RunResult run) {
        return run.computeTrainingMetrics().map(BatchMetrics::getAccuracy).orElse(Double.NaN);
    }

    private TimedResults trainExperiment(Experiment experiment, DataSet data) {
        long startNanos = System.nanoTime();
        var directory = new ExperimentDirectory(AtomicFiles.generateTemporaryPath());
        try {
            new ExperimentRunner(backend, new TrainingControl(), (_, _) -> {})
                    .runExperiment(experiment, data, directory);
            return new TimedResults(directory.readResults(), (System.nanoTime() - startNanos) / 1e9);
        } finally {
            FileUtils.deleteQuietly(directory.path().toFile());
        }
    }
}
