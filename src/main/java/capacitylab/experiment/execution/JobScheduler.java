package capacitylab.experiment.execution;

import capacitylab.data.PerturbationTest;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.PerturbationEvaluator;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.RunLocks;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunProvenance;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.training.TrainingControl;
import capacitylab.training.TrainingRun;
import java.io.IOException;
import java.nio.channels.FileLock;
import java.nio.file.NoSuchFileException;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.apache.commons.lang3.exception.ExceptionUtils;

/// Trains and evaluates runs on a backend's engine slots, each of which has one engine and one thread. A CPU has one
/// slot, and a GPU has several.
final class JobScheduler {
    private static final int MAX_INTERLEAVED_RUNS = 6;

    /// Limits memory use, because all interleaved runs keep their weights in memory.
    private static final long MAX_INTERLEAVED_PARAMETERS = 80_000_000;

    private final EngineBackend backend;
    private final TrainingControl trainingControl;
    private final ExperimentRunner.Listener listener;
    private final ExperimentDirectory directory;
    private final RunLocks locks;
    private final FinishedRunCopier runCopier;
    private final boolean interleaved;
    private final Map<String, String> errorsByRunId = Collections.synchronizedMap(new LinkedHashMap<>());
    private final AtomicBoolean lockedAnyRun = new AtomicBoolean();

    /// Creates a scheduler for the runs in `directory`.
    ///
    /// @param interleaved whether runs of the same graph alternate on an engine after each metrics record, so that
    ///     their learning curves advance together
    JobScheduler(
            EngineBackend backend,
            TrainingControl trainingControl,
            ExperimentRunner.Listener listener,
            ExperimentDirectory directory,
            RunLocks locks,
            FinishedRunCopier runCopier,
            boolean interleaved) {
        this.backend = backend;
        this.trainingControl = trainingControl;
        this.listener = listener;
        this.directory = directory;
        this.locks = locks;
        this.runCopier = runCopier;
        this.interleaved = interleaved;
    }

    /// Trains and evaluates those of `jobs` that this process can lock.
    ///
    /// @return false if other processes held the locks of all of them
    boolean executeJobs(List<TrainingJob> jobs, EtaEstimator etaEstimator) {
        lockedAnyRun.set(false);
        jobs.stream()
                .collect(Collectors.groupingBy(TrainingJob::engineSpec, LinkedHashMap::new, Collectors.toList()))
                .forEach((engineSpec, group) -> {
                    List<EngineBackend.EngineSlot> engineSlots = engineSpec.createEngineSlots(backend).stream()
                            .limit(group.size())
                            .toList();
                    int concurrentRunCount = Math.clamp(
                            MAX_INTERLEAVED_PARAMETERS / engineSpec.graph().countParameters(),
                            1,
                            interleaved ? MAX_INTERLEAVED_RUNS : 1);
                    int runsPerSlot = Math.ceilDiv(Math.min(concurrentRunCount, group.size()), engineSlots.size());
                    var queue = new ConcurrentLinkedQueue<>(group.stream()
                            .gather(Gatherers.windowFixed(runsPerSlot))
                            .toList());
                    processQueueOnSlots(queue, engineSlots, etaEstimator);
                });
        return lockedAnyRun.get();
    }

    /// Runs one [SlotWorker] for each slot, waits for all of them, and then rethrows the first failure. Each has a
    /// platform thread, because a GPU's context is bound to its thread.
    private void processQueueOnSlots(
            Queue<List<TrainingJob>> queue, List<EngineBackend.EngineSlot> engineSlots, EtaEstimator etaEstimator) {
        var failures = new ConcurrentLinkedQueue<Throwable>();
        try (var executor = Executors.newFixedThreadPool(engineSlots.size())) {
            engineSlots.forEach(engineSlot -> executor.execute(() -> {
                try {
                    new SlotWorker(engineSlot, etaEstimator).processQueue(queue);
                } catch (RuntimeException | Error e) {
                    failures.add(e);
                    // The other slots stop at a checkpoint, so that the failure is reported now and not hours later.
                    trainingControl.requestStop();
                }
            }));
        }
        if (!failures.isEmpty()) {
            throw ExceptionUtils.asRuntimeException(failures.element());
        }
    }

    boolean hasFailed(TrainingJob job) {
        return errorsByRunId.containsKey(job.id());
    }

    /// Returns the error message of each run that has failed, by run ID, in the order of failure.
    Map<String, String> getErrorsByRunId() {
        return new LinkedHashMap<>(errorsByRunId);
    }

    /// Runs `notification` under a lock, so that the listener is called by one slot at a time.
    private synchronized void notifyListener(Runnable notification) {
        notification.run();
    }

    /// Executes jobs on one engine slot.
    private final class SlotWorker {
        private final EngineBackend.EngineSlot engineSlot;
        private final EtaEstimator etaEstimator;
        /// The runs that are training, whose states are stored on the engine.
        private final Map<TrainingRun, TrainingJob> activeRuns = new LinkedHashMap<>();

        private Optional<TrainingEngine> engine = Optional.empty();

        SlotWorker(EngineBackend.EngineSlot engineSlot, EtaEstimator etaEstimator) {
            this.engineSlot = engineSlot;
            this.etaEstimator = etaEstimator;
        }

        void processQueue(Queue<List<TrainingJob>> queue) {
            try {
                for (List<TrainingJob> jobs = queue.poll();
                        jobs != null && trainingControl.awaitResumeOrStop();
                        jobs = queue.poll()) {
                    var lockedJobs = new LinkedHashMap<FileLock, TrainingJob>();
                    jobs.forEach(job -> locks.tryLockRun(job.id()).ifPresent(lock -> lockedJobs.put(lock, job)));
                    lockedAnyRun.compareAndSet(false, !lockedJobs.isEmpty());
                    trainJobs(lockedJobs.values());
                    lockedJobs.values().forEach(this::runPerturbationTests);
                    lockedJobs.keySet().forEach(locks::releaseLock);
                }
            } finally {
                closeEngine();
            }
        }

        private void trainJobs(Collection<TrainingJob> jobs) {
            for (TrainingJob job : jobs) {
                tryJobAction(job, () -> startRun(job)).flatMap(run -> run).ifPresent(run -> {
                    activeRuns.put(run, job);
                    notifyListener(() -> listener.onRunChanged(
                            run,
                            etaEstimator.recordSkippedCost(
                                    job.computeCompletedCost(run.getResult()), trainingControl.getActiveSeconds())));
                });
            }
            while (!activeRuns.isEmpty()) {
                activeRuns.forEach(this::advanceRun);
                activeRuns.entrySet().removeIf(entry -> !entry.getKey().isRunning() || hasFailed(entry.getValue()));
            }
        }

        /// Starts or resumes the run of `job`. Returns empty if it needs no training, as when another process
        /// has completed it since the plan was created.
        private Optional<TrainingRun> startRun(TrainingJob job) {
            RunDirectory runDirectory = directory.getRunDirectory(job.id());
            runDirectory.deleteTemporaryFiles();
            runCopier.copyIfAvailable(job);
            Optional<RunResult> finalResult = runDirectory
                    .readSummary()
                    .filter(run -> run.record().status().isFinal());
            finalResult.ifPresent(run -> notifyListener(() -> listener.onProgress(etaEstimator.recordSkippedCost(
                    job.computeCompletedCost(run), trainingControl.getActiveSeconds()))));
            return finalResult.isPresent()
                    ? Optional.empty()
                    : Optional.of(new TrainingRun(
                            runDirectory,
                            job.getSettings(),
                            job.sample(),
                            job.weights(),
                            RunProvenance.capture(backend, engineSlot),
                            trainingControl));
        }

        private void advanceRun(TrainingRun run, TrainingJob job) {
            RunResult before = run.getResult();
            tryJobAction(job, () -> run.trainInterval(getOrCreateEngine())).ifPresent(after -> {
                double imageCount = (after.getCompletedEpochs() - before.getCompletedEpochs())
                        * job.schedule().getImageCount();
                double cost = job.computeCompletedCost(after) - job.computeCompletedCost(before);
                boolean diverged = after.record().status() == RunStatus.DIVERGED;
                notifyListener(() -> listener.onRunChanged(
                        run,
                        diverged
                                ? etaEstimator.recordSkippedCost(cost, trainingControl.getActiveSeconds())
                                : etaEstimator.recordProgress(cost, imageCount, trainingControl.getActiveSeconds())));
            });
        }

        private void runPerturbationTests(TrainingJob job) {
            if (job.perturbationTests().isEmpty() || hasFailed(job) || !trainingControl.awaitResumeOrStop()) {
                return;
            }
            tryJobAction(job, () -> {
                RunDirectory runDirectory = directory.getRunDirectory(job.id());
                List<PerturbationTest> pendingTests =
                        runDirectory.readSummary().orElseThrow().record().findPendingTests(job.perturbationTests());
                if (!pendingTests.isEmpty()) {
                    var evaluator = new PerturbationEvaluator(runDirectory, job.sample());
                    for (PerturbationTest test : pendingTests) {
                        evaluator.evaluateAndSave(getOrCreateEngine(), test, trainingControl::awaitResumeOrStop);
                        notifyListener(() -> listener.onProgress(etaEstimator.recordProgress(
                                job.cost().computeTestCost(test), 0, trainingControl.getActiveSeconds())));
                    }
                }
                return job;
            });
        }

        /// Returns the result of `action`, or empty after marking the run of `job` as failed so that other
        /// runs continue.
        ///
        /// @throws UserFacingException on an I/O error, which stops all runs and marks none as failed
        private <T> Optional<T> tryJobAction(TrainingJob job, Supplier<T> action) {
            try {
                return Optional.of(action.get());
            } catch (RuntimeException | OutOfMemoryError e) {
                if (e.getCause() instanceof IOException cause && !(cause instanceof NoSuchFileException)) {
                    throw new UserFacingException(
                            UserFacingException.describeError(e)
                                    + ". Completed checkpoints are kept. Fix the I/O error and resume the experiment",
                            cause);
                }
                closeEngine();
                errorsByRunId.put(job.id(), UserFacingException.describeError(e));
                directory
                        .getRunDirectory(job.id())
                        .markFailed(job.initialRecord(), UserFacingException.describeError(e));
                return Optional.empty();
            }
        }

        private TrainingEngine getOrCreateEngine() {
            engine = engine.or(() -> Optional.of(engineSlot.engineFactory().get()));
            return engine.orElseThrow();
        }

        private void closeEngine() {
            for (TrainingRun run : activeRuns.keySet()) {
                try {
                    run.detachFromEngine();
                } catch (RuntimeException | OutOfMemoryError _) {
                    // The run reports the loss of its state at its next step.
                }
            }
            Optional<TrainingEngine> previousEngine = engine;
            engine = Optional.empty();
            previousEngine.ifPresent(TrainingEngine::close);
        }
    }
}
