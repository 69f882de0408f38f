package capacitylab.api;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.select.BackendSelector;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.execution.ResourceEstimate;
import capacitylab.experiment.execution.RunsFailedException;
import capacitylab.experiment.execution.Shard;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.report.ExperimentReportWriter;
import capacitylab.training.RunBenchmark;
import capacitylab.training.TrainingControl;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/// The only code that assembles a run: it opens the data, selects the engine, applies the [ReusePolicy], trains, and
/// writes the report. [CapacityLab], the worker and the commands all call it. It exposes internal types that the front
/// ends need, so it is not part of the public API.
public final class ExperimentService {
    /// Receives the events of an experiment, one at a time but on any thread.
    @FunctionalInterface
    public interface Listener extends ExperimentRunner.Listener {
        /// Called when the data sets are open, before an engine is selected.
        ///
        /// @param runCount the number of runs in the experiment or, for a Slurm task, in its shard
        default void onDataOpened(ExperimentDataSets dataSets, int runCount) {}

        /// Called when `backend` has been selected, before any run starts.
        default void onBackendSelected(EngineBackend backend) {}

        /// Called after the files of `report` have been written.
        default void onReportWritten(WrittenReport report) {}
    }

    /// The report files of an experiment.
    ///
    /// @param snapshot the state that the files show
    /// @param files the path that was written for each file name
    public record WrittenReport(ExperimentSnapshot snapshot, Map<String, Path> files) {
        /// Returns a message for each run that the report omits, and for each file that could not be replaced.
        public List<String> listWarnings() {
            var warnings = new ArrayList<>(snapshot.errors());
            files.forEach((name, file) -> {
                if (!file.endsWith(name)) {
                    warnings.add(
                            name + " is open in another program and is out of date. Its new content is in " + file);
                }
            });
            return warnings;
        }
    }

    private static final double THROUGHPUT_MEASUREMENT_SECONDS = 3;

    private final DataSetRepository repository;
    private final BackendSelector backendSelector;

    public ExperimentService(DataSetRepository repository, BackendSelector backendSelector) {
        this.repository = repository;
        this.backendSelector = backendSelector;
    }

    /// Trains or resumes the experiment, and returns when it is done or `control` has stopped it.
    ///
    /// @throws RunsFailedException after the other runs have finished and the report has been written
    public void runExperiment(RunRequest request, RunContext context, TrainingControl control, Listener listener) {
        List<ExperimentDirectory> reuseSources = ReusePolicy.listSources(request, context, repository.directories());
        Shard shard = context instanceof RunContext.SlurmTask task ? task.shard() : Shard.ALL;
        try {
            ExperimentDataSets dataSets = openDataSets(request, shard, control, listener);
            new ExperimentRunner(
                            selectBackend(request, listener),
                            control,
                            listener,
                            reuseSources,
                            request.retrainsDamagedRuns())
                    .runExperiment(
                            request.getExperiment(), dataSets, repository.directories(), request.getDirectory(), shard);
        } catch (CancellationException _) {
            // The experiment was stopped while its images were being imported.
        } catch (RunsFailedException e) {
            writeReportIfDue(request.getDirectory(), context, listener);
            throw e;
        }
        writeReportIfDue(request.getDirectory(), context, listener);
    }

    /// Validates and stores the experiment for Slurm tasks to train, or writes its report if it is done. The login
    /// node may lack the requested engine, so none is selected.
    ///
    /// @return the indices in [Experiment#expandRuns] of the runs that are not done
    public List<Integer> prepareExperiment(RunRequest request, Listener listener) {
        var context = new RunContext.Standalone();
        var control = new TrainingControl();
        List<ExperimentDirectory> reuseSources = ReusePolicy.listSources(request, context, repository.directories());
        ExperimentDataSets dataSets = openDataSets(request, Shard.ALL, control, listener);
        List<Integer> pendingRuns = new ExperimentRunner(
                        EngineBackend.createCpuBackend(),
                        control,
                        listener,
                        reuseSources,
                        request.retrainsDamagedRuns())
                .prepareExperiment(
                        request.getExperiment(),
                        dataSets,
                        repository.directories(),
                        request.getDirectory(),
                        request.getEngine());
        if (pendingRuns.isEmpty()) {
            writeReportIfDue(request.getDirectory(), context, listener);
        }
        return pendingRuns;
    }

    /// Times the engine for a few seconds, and returns the experiment's run count, duration and disk space as one line.
    public String describeResources(RunRequest request, Listener listener) {
        Experiment experiment = request.getExperiment();
        ExperimentDataSets dataSets = openDataSets(request, Shard.ALL, new TrainingControl(), listener);
        double costPerSecond = new RunBenchmark(experiment.expandRuns().getLast(), selectBackend(request, listener))
                .measureCostPerSecond(THROUGHPUT_MEASUREMENT_SECONDS);
        return estimateResources(request, dataSets).formatSummary(costPerSecond);
    }

    /// Writes the figure and tables of the runs that are in `directory` now.
    ///
    /// @param figureOptions assignments of the form `KEY=VALUE` to settings of the figure
    public WrittenReport writeReport(ExperimentDirectory directory, List<String> figureOptions) {
        ExperimentSnapshot snapshot = directory.readVerifiedSnapshot().withFigureOptions(figureOptions);
        return new WrittenReport(snapshot, ExperimentReportWriter.writeReport(snapshot, directory));
    }

    private ExperimentDataSets openDataSets(
            RunRequest request, Shard shard, TrainingControl control, Listener listener) {
        Experiment experiment = request.getExperiment();
        ExperimentDataSets dataSets = ExperimentDataSets.open(
                experiment,
                repository,
                () -> repository.openDataSet(
                        experiment.data(),
                        experiment.getImageSize(),
                        ExperimentRunner.createImportMonitor(control, listener)));
        listener.onDataOpened(
                dataSets,
                shard.equals(Shard.ALL)
                        ? estimateResources(request, dataSets).runCount()
                        : Math.ceilDiv(experiment.expandRuns().size() - shard.index(), shard.count()));
        return dataSets;
    }

    private static ResourceEstimate estimateResources(RunRequest request, ExperimentDataSets dataSets) {
        return request.getDirectory().hasExperiment()
                ? ResourceEstimate.computeUnchecked(request.getExperiment(), dataSets)
                : ResourceEstimate.compute(request.getExperiment(), dataSets);
    }

    private EngineBackend selectBackend(RunRequest request, Listener listener) {
        EngineBackend backend = backendSelector.selectBackend(
                request.getEngine(), request.getExperiment().collectPrecisions());
        listener.onBackendSelected(backend);
        return backend;
    }

    private void writeReportIfDue(ExperimentDirectory directory, RunContext context, Listener listener) {
        var reader = new ExperimentSnapshotReader(directory);
        boolean isDue = directory.hasExperiment()
                && switch (context) {
                    case RunContext.Standalone _ ->
                        !reader.readSnapshot().listResults().isEmpty();
                    case RunContext.Window(boolean isQueuedStudy) ->
                        isQueuedStudy && !reader.readSnapshot().listResults().isEmpty();
                    // Only the last task to finish writes the report.
                    case RunContext.SlurmTask _ -> reader.readSnapshot().isDone();
                };
        if (isDue) {
            listener.onReportWritten(writeReport(directory, List.of()));
        }
    }
}
