package capacitylab.experiment.execution;

import capacitylab.data.ClassSelection;
import capacitylab.data.PerturbationTest;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.NoiseThresholdSearch;
import capacitylab.format.TextFormats;
import capacitylab.network.OperationGraph;
import capacitylab.run.GraphCache;
import capacitylab.run.RunCost;
import capacitylab.run.TrainingSchedule;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;

/// An estimate of the resources that an experiment will need.
///
/// @param cost the total computation, in units of [OperationGraph#estimateCost]
/// @param diskBytes the disk space that is used when all runs have finished
public record ResourceEstimate(int runCount, double cost, long diskBytes) {

    private static final int BYTES_PER_METRICS_RECORD = 180;

    /// Covers the run directory, `run.json`, and the rounding of three files to whole disk blocks.
    private static final int BYTES_PER_RUN = 20_000;

    /// Estimates the resources that `unboundExperiment` needs on `dataSets`.
    ///
    /// @throws UserFacingException if a data set lacks a selected class or has too few images, or a network
    ///     cannot be built
    public static ResourceEstimate compute(Experiment unboundExperiment, ExperimentDataSets dataSets) {
        ExperimentDataSets.selectLargestRuns(unboundExperiment.withDataSets(dataSets))
                .forEach(largestRun ->
                        dataSets.getDataSet(largestRun).requireImagesPerClass(largestRun.getImagesPerClass()));
        return computeUnchecked(unboundExperiment, dataSets);
    }

    /// Estimates as [#compute] does, without checking that the data sets have enough images. A stored experiment
    /// may have imported them under older rules.
    public static ResourceEstimate computeUnchecked(Experiment unboundExperiment, ExperimentDataSets dataSets) {
        Experiment experiment = unboundExperiment.withDataSets(dataSets);
        List<RunSettings> initialRuns = experiment.expandRuns();
        var testImageCounts = new HashMap<ClassSelection, Integer>();
        List<PerturbationTest> tests = experiment.listPerturbationTests();
        var graphs = new GraphCache();
        int runCount = 0;
        double cost = 0;
        long diskBytes = 0;
        for (NoiseThresholdSearch search :
                NoiseThresholdSearch.replayAll(experiment, initialRuns, _ -> Optional.empty())) {
            RunSettings run = search.runs().getLast();
            OperationGraph graph = graphs.getGraph(run, experiment.getClassCount(run));
            var schedule = new TrainingSchedule(run, graph);
            int testImageCount = testImageCounts.computeIfAbsent(
                    run.get(Settings.CLASSES), _ -> dataSets.getDataSet(run).estimateTestImageCount());
            int searchRunCount = search.runs().size() + search.remainingRunCount();
            runCount += searchRunCount;
            cost += searchRunCount * new RunCost(schedule, graph, testImageCount).computeTotalCost(tests);
            diskBytes += searchRunCount * estimateRunBytes(graph, schedule);
        }
        return new ResourceEstimate(runCount, cost, diskBytes);
    }

    /// Returns what this experiment needs in addition to `included`, the estimate of some of its runs.
    public ResourceEstimate subtract(ResourceEstimate included) {
        return new ResourceEstimate(runCount - included.runCount, cost - included.cost, diskBytes - included.diskBytes);
    }

    /// Returns the run count, duration and disk space as one line of text.
    ///
    /// @param costPerSecond this machine's throughput, or 0 to omit the duration
    public String formatSummary(double costPerSecond) {
        String timeText = costPerSecond > 0
                ? ", about " + TextFormats.formatApproximateDuration(cost / costPerSecond) + " on this machine"
                : "";
        return TextFormats.formatQuantity(runCount, "run") + timeText + ", " + TextFormats.formatBytes(diskBytes)
                + " on disk";
    }

    /// Returns the approximate size of one finished run on disk, in bytes.
    static long estimateRunBytes(OperationGraph graph, TrainingSchedule schedule) {
        return Float.BYTES * graph.countParameters()
                + (long) BYTES_PER_METRICS_RECORD * schedule.estimateRecordCount()
                + BYTES_PER_RUN;
    }

    /// Checks that the file system of `directory`, which need not exist yet, has `requiredBytes` free.
    ///
    /// @throws UserFacingException if it does not
    public static void requireDiskSpace(long requiredBytes, Path directory) {
        Path existingAncestor = directory.toAbsolutePath();
        while (!Files.exists(existingAncestor) && existingAncestor.getParent() != null) {
            existingAncestor = existingAncestor.getParent();
        }
        try {
            long freeBytes = Files.getFileStore(existingAncestor).getUsableSpace();
            if (requiredBytes > freeBytes) {
                throw new UserFacingException(
                        "The runs need about %s, but the disk of %s has %s free. Free some disk space, or choose another directory"
                                .formatted(
                                        TextFormats.formatBytes(requiredBytes),
                                        directory,
                                        TextFormats.formatBytes(freeBytes)));
            }
        } catch (IOException e) {
            throw UserFacingException.fromIoError("use the directory " + directory, e);
        }
    }
}
