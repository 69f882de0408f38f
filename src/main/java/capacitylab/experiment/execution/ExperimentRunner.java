package capacitylab.experiment.execution;

import capacitylab.data.DataSet;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.ExperimentProvenance;
import capacitylab.experiment.NoiseThresholdSearch;
import capacitylab.experiment.store.DamagedRunChecker;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.RunLocks;
import capacitylab.format.TextFormats;
import capacitylab.model.PretrainedWeights;
import capacitylab.platform.AppDirectories;
import capacitylab.run.GraphCache;
import capacitylab.settings.RunSettings;
import capacitylab.task.TaskMonitor;
import capacitylab.training.TrainingControl;
import capacitylab.training.TrainingRun;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.ThreadUtils;

/// Executes an experiment in a directory. It skips runs that are done or that another process has locked, and trains
/// the others.
public final class ExperimentRunner {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);

    /// Receives progress and messages from a running experiment.
    @FunctionalInterface
    public interface Listener {
        /// Called when a run starts, appends a metrics record or ends.
        void onRunChanged(TrainingRun run, ExperimentProgress progress);

        /// Called when the experiment advances by something other than training.
        default void onProgress(ExperimentProgress progress) {}

        /// Called while no run is training: during image import, pre-training, or a wait for another process.
        default void onPreparing(String message) {}

        /// Called with a warning or notice for the user.
        default void onMessage(String message) {}
    }

    private final EngineBackend backend;
    private final TrainingControl trainingControl;
    private final Listener listener;
    private final List<ExperimentDirectory> reuseDirectories;
    private final boolean retrainsDamagedRuns;

    public ExperimentRunner(EngineBackend backend, TrainingControl trainingControl, Listener listener) {
        this(backend, trainingControl, listener, List.of());
    }

    /// Creates a runner that reuses finished runs.
    ///
    /// @param reuseDirectories a run that the same engine has finished in one of these is copied instead of
    ///     trained
    public ExperimentRunner(
            EngineBackend backend,
            TrainingControl trainingControl,
            Listener listener,
            List<ExperimentDirectory> reuseDirectories) {
        this(backend, trainingControl, listener, reuseDirectories, false);
    }

    /// Creates a runner that reuses finished runs and can repair damaged ones.
    ///
    /// @param retrainsDamagedRuns whether damaged runs are quarantined and trained again instead of being reported
    public ExperimentRunner(
            EngineBackend backend,
            TrainingControl trainingControl,
            Listener listener,
            List<ExperimentDirectory> reuseDirectories,
            boolean retrainsDamagedRuns) {
        this.retrainsDamagedRuns = retrainsDamagedRuns;
        this.backend = backend;
        this.trainingControl = trainingControl;
        this.listener = listener;
        this.reuseDirectories = reuseDirectories;
    }

    /// Trains and evaluates the runs of `shard`, after pre-training if the experiment requires it.
    ///
    /// @throws UserFacingException immediately if results can no longer be stored, or at the end if any run failed
    public void runExperiment(
            Experiment experiment,
            ExperimentDataSets data,
            AppDirectories appDirectories,
            ExperimentDirectory directory,
            Shard shard) {
        requireEngineSupport(experiment.withDataSets(data));
        try {
            runExperiment(experiment, createPlan(experiment, data, appDirectories, directory, shard), directory, shard);
        } catch (CancellationException _) {
            // The user stopped the experiment before any run had started.
        }
    }

    /// Trains and evaluates all runs of an experiment that has no diets and no pre-trained weights.
    public void runExperiment(Experiment experiment, DataSet data, ExperimentDirectory directory) {
        Function<RunSettings, PretrainedWeights> noWeights = _ -> {
            throw new IllegalArgumentException("Pre-trained weights require the overload that takes appDirectories");
        };
        requireEngineSupport(experiment.withDataSets(ExperimentDataSets.of(data)));
        runExperiment(
                experiment,
                new ExperimentPlan(
                        experiment,
                        ExperimentDataSets.of(data),
                        directory,
                        Shard.ALL,
                        noWeights,
                        createImportMonitor(trainingControl, listener)),
                directory,
                Shard.ALL);
    }

    /// Validates the experiment and writes it to `directory`, for other processes to train.
    ///
    /// @return the indices in [Experiment#expandRuns] of the runs that are not done
    public List<Integer> prepareExperiment(
            Experiment experiment,
            ExperimentDataSets data,
            AppDirectories appDirectories,
            ExperimentDirectory directory,
            EngineType engineType) {
        ExperimentPlan plan = createPlan(experiment, data, appDirectories, directory, Shard.ALL);
        runWithLocks(directory, locks -> {
            storeExperiment(experiment, plan, directory, locks);
            checkStoredRuns(plan, directory, locks).values().forEach(listener::onMessage);
            var runCopier = new FinishedRunCopier(reuseDirectories, engineType, directory);
            listPendingJobs(plan)
                    .forEach(job -> locks.tryLockRun(job.id()).ifPresent(lock -> {
                        runCopier.copyIfAvailable(job);
                        locks.releaseLock(lock);
                    }));
            runCopier.formatSummary().ifPresent(listener::onMessage);
        });
        List<NoiseThresholdSearch> searches = plan.listSearches();
        return IntStream.range(0, searches.size())
                .filter(i -> !plan.isDone(searches.get(i).runs().getLast()))
                .boxed()
                .toList();
    }

    /// Returns a monitor for importing images. It pauses and stops with `trainingControl`, and reports the
    /// completed fraction to `listener`.
    public static TaskMonitor createImportMonitor(TrainingControl trainingControl, Listener listener) {
        return trainingControl.createMonitor(fraction -> {
            if (fraction >= 0) {
                listener.onPreparing("Importing, " + (int) (100 * fraction) + " %");
            }
        });
    }

    /// Checks that the engine supports every run. This precedes image loading, so that an unsupported experiment
    /// fails immediately.
    private void requireEngineSupport(Experiment experiment) {
        var graphs = new GraphCache();
        experiment.expandRuns().stream()
                .map(run -> new TrainingJob.EngineSpec(run, graphs.getGraph(run, experiment.getClassCount(run))))
                .distinct()
                .forEach(engineSpec -> engineSpec.createEngineSlots(backend));
    }

    private ExperimentPlan createPlan(
            Experiment experiment,
            ExperimentDataSets data,
            AppDirectories appDirectories,
            ExperimentDirectory directory,
            Shard shard) {
        var pretrainingRunner = new ExperimentRunner(
                backend,
                trainingControl,
                (_, progress) -> listener.onPreparing("Pre-training, " + progress.formatSummary()),
                List.of(),
                true);
        return new ExperimentPlan(
                experiment,
                data,
                directory,
                shard,
                PretrainedWeightsResolver.createWeightsProvider(experiment, appDirectories, pretrainingRunner),
                createImportMonitor(trainingControl, listener));
    }

    /// Executes `plan`. Nothing is written until every run's settings have been checked against the data and the
    /// engine.
    private void runExperiment(Experiment experiment, ExperimentPlan plan, ExperimentDirectory directory, Shard shard) {

        // Loading images grows the heap, which would otherwise stay at that size in addition to the engine's
        // memory.
        System.gc();
        runWithLocks(directory, locks -> {
            Map<String, String> damageByRunId = Map.of();
            if (shard.isAll()) {
                storeExperiment(experiment, plan, directory, locks);
                damageByRunId = checkStoredRuns(plan, directory, locks);
            } else if (!getDataHashes(experiment).containsAll(getDataHashes(plan.buildExperiment()))) {
                throw new UserFacingException(
                        "The images have changed since the study in " + directory.path() + " was submitted");
            }
            var runCopier = new FinishedRunCopier(reuseDirectories, EngineType.parse(backend.name()), directory);
            var scheduler = new JobScheduler(
                    backend,
                    trainingControl,
                    listener,
                    directory,
                    locks,
                    runCopier,
                    experiment.study().isEmpty());
            while (trainingControl.awaitResumeOrStop()) {
                List<TrainingJob> pendingJobs = listPendingJobs(plan).stream()
                        .filter(job -> !scheduler.hasFailed(job))
                        .toList();
                if (pendingJobs.isEmpty()
                        || (!scheduler.executeJobs(pendingJobs, createEtaEstimator(plan))
                                && !waitForOtherProcesses(shard, pendingJobs.size()))) {
                    break;
                }
            }
            runCopier.formatSummary().ifPresent(listener::onMessage);
            // An unfinished run that is damaged also fails to resume, and is reported only once.
            Map<String, String> errorsByRunId = scheduler.getErrorsByRunId();
            errorsByRunId.keySet().removeAll(damageByRunId.keySet());
            if (!damageByRunId.isEmpty() || !errorsByRunId.isEmpty()) {
                throw new RunsFailedException(List.copyOf(damageByRunId.values()), List.copyOf(errorsByRunId.values()));
            }
        });
    }

    /// Returns a message for each damaged run that stays in the experiment, by run ID.
    private Map<String, String> checkStoredRuns(ExperimentPlan plan, ExperimentDirectory directory, RunLocks locks) {
        var checker = new DamagedRunChecker(directory, locks, listener::onMessage);
        if (!retrainsDamagedRuns) {
            return checker.findDamage();
        }
        checker.quarantineRuns();
        plan.clearCachedResults();
        return Map.of();
    }

    private void storeExperiment(
            Experiment requested, ExperimentPlan plan, ExperimentDirectory directory, RunLocks locks)
            throws IOException {
        Experiment experiment = plan.buildExperiment();
        ResourceEstimate.requireDiskSpace(
                listPendingJobs(plan).stream()
                        .mapToLong(job -> ResourceEstimate.estimateRunBytes(
                                job.engineSpec().graph(), job.schedule()))
                        .sum(),
                directory.path());
        try (var _ = locks.lockExperimentFile()) {
            directory.createOrExtend(experiment, plan.createRunIdFilter());
        }
        if (!getDataHashes(requested).isEmpty()
                && Collections.disjoint(getDataHashes(requested), getDataHashes(experiment))) {
            listener.onMessage(
                    "These are not the images that this experiment was first run on, so its results will differ");
        }
        plan.collectWarnings().forEach(listener::onMessage);
    }

    private boolean waitForOtherProcesses(Shard shard, int runCount) {
        if (shard.isAll()) {
            listener.onPreparing(
                    "Waiting for another process, which has locked " + TextFormats.formatQuantity(runCount, "run"));
            ThreadUtils.sleepQuietly(POLL_INTERVAL);
        }
        return shard.isAll();
    }

    private EtaEstimator createEtaEstimator(ExperimentPlan plan) {
        double totalCost = 0;
        double completedCost = 0;
        for (NoiseThresholdSearch search : plan.listSearches()) {
            totalCost += plan.getJob(search.runs().getLast()).computeTotalCost()
                    * (search.runs().size() + search.remainingRunCount());
            completedCost += search.runs().stream()
                    .filter(plan::isDone)
                    .mapToDouble(run -> plan.getJob(run).computeTotalCost())
                    .sum();
        }
        return new EtaEstimator(totalCost, completedCost, trainingControl.getActiveSeconds());
    }

    private static List<TrainingJob> listPendingJobs(ExperimentPlan plan) {
        return plan.listJobs().stream()
                .filter(job -> !plan.isDone(job.getSettings()))
                .toList();
    }

    private static List<String> getDataHashes(Experiment experiment) {
        return experiment.origin().map(ExperimentProvenance::sha256).orElse(List.of());
    }

    private static void runWithLocks(ExperimentDirectory directory, IOConsumer<RunLocks> action) {
        try (RunLocks locks = RunLocks.openShared(directory.path())) {
            action.accept(locks);
        } catch (IOException e) {
            throw UserFacingException.fromIoError("use the directory " + directory.path(), e);
        }
    }
}
