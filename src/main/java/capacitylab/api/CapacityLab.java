package capacitylab.api;

import capacitylab.analysis.yoked.ParticipantConsistency;
import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.select.BackendSelector;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.ErrorConsistency;
import capacitylab.evaluation.EvaluationResult;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.ParticipantSet;
import capacitylab.human.StimulusPool;
import capacitylab.platform.AppDirectories;
import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import capacitylab.training.TrainingControl;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The entry point of the public API, which runs and reads experiments as the command line does. An instance is
/// thread-safe. An error that the caller can correct is a [UserFacingException] with a one-line message.
///
/// ```java
/// var request = RunRequest.of(Experiment.load("classroom"), Path.of("results"));
/// ExperimentResults results = CapacityLab.open().runExperiment(request);
/// ```
public final class CapacityLab {
    private final AppDirectories home;
    private final ExperimentService service;
    private final EvaluationService evaluationService;

    private CapacityLab(AppDirectories directories) {
        if (ModuleLayer.boot().findModule("jdk.incubator.vector").isEmpty()) {
            throw new UserFacingException(
                    "The module jdk.incubator.vector is not loaded. Start Java with @jvm.options, as docs/api.md shows");
        }
        home = directories;
        var repository = new DataSetRepository(directories);
        var backendSelector = new BackendSelector(directories);
        service = new ExperimentService(repository, backendSelector);
        evaluationService = new EvaluationService(repository, backendSelector);
    }

    /// Returns an instance that shares the home directory, and so the installed data sets, with the window and the
    /// command line.
    public static CapacityLab open() {
        return new CapacityLab(AppDirectories.findForCurrentUser());
    }

    /// Returns an instance that keeps its data sets and caches in `homeDirectory`.
    public static CapacityLab open(Path homeDirectory) {
        return new CapacityLab(new AppDirectories(homeDirectory.toAbsolutePath()));
    }

    /// Runs `request` to its end without reporting progress. Warnings are printed on standard error.
    public ExperimentResults runExperiment(RunRequest request) {
        return runExperiment(request, _ -> {}, new CancellationToken());
    }

    /// Trains the runs of `request` that are not done, writes the figure and tables, and returns the complete results.
    /// It blocks until then.
    ///
    /// @throws CancellationException if `token` is cancelled. Checkpoints and the report are saved first, and the
    ///     same request resumes from them
    /// @throws UserFacingException if the request is invalid or, after the other runs have finished, if a run
    ///     failed
    public ExperimentResults runExperiment(RunRequest request, ProgressListener listener, CancellationToken token) {
        token.throwIfCancelled();
        var control = new TrainingControl();
        token.onCancel(control::requestStop);
        service.runExperiment(request, new RunContext.Standalone(), control, new ProgressAdapter(listener));
        control.throwIfStopped();
        return readResults(request.getDirectory().path());
    }

    /// Returns the results that are currently in `directory`, even during training. No images are loaded.
    ///
    /// @throws UserFacingException if `directory` contains no experiment
    public ExperimentResults readResults(Path directory) {
        return new ExperimentResults(new ExperimentDirectory(directory).readVerifiedSnapshot());
    }

    /// Returns the runs that are currently in `directories`, or in the experiments directly within them, to plot and
    /// compare.
    ///
    /// @throws UserFacingException if a directory has no experiment
    public RunCollection readRuns(Path... directories) {
        return new RunCollection(List.of(directories), home);
    }

    /// Writes the figure and tables of the runs that are currently in `directory`, as the `report` command does,
    /// and returns the results that they show.
    ///
    /// @throws UserFacingException if `directory` contains no experiment
    public ExperimentResults writeReport(Path directory) {
        ExperimentService.WrittenReport report = service.writeReport(new ExperimentDirectory(directory), List.of());
        report.listWarnings().forEach(System.err::println);
        return new ExperimentResults(report.snapshot());
    }

    /// Returns a finished model's answer to every image of `request`. Warnings are printed on standard error.
    public EvaluationResult evaluateModel(EvaluationRequest request) {
        EvaluationResult result = evaluateModel(request, TaskMonitor.createSilent());
        result.getWarnings().forEach(System.err::println);
        return result;
    }

    /// Returns a finished model's answer to every image of `request`, and writes its activations if `request` names
    /// a file for them. It blocks until then.
    ///
    /// @throws CancellationException if the token of `monitor` is cancelled; no file is written
    /// @throws UserFacingException if the request is invalid, or needs training images that were not found
    public EvaluationResult evaluateModel(EvaluationRequest request, TaskMonitor monitor) {
        return evaluationService.evaluateModel(request, monitor);
    }

    /// Returns the error consistency between the participant in `participantFile` and networks that receive the same
    /// trials with `noise`.
    ///
    /// @param objectDirectory the directory of the objects; empty if they were the built-in ones or random pixels
    /// @throws UserFacingException if the file does not contain exactly one participant, or κ is undefined
    public ErrorConsistency compareWithParticipant(
            Path participantFile, YokedNoise noise, Optional<Path> objectDirectory) {
        ParticipantRecord participant = ParticipantSet.readSingleParticipant(participantFile);
        var yokedNetwork = new YokedNetwork(
                participant, StimulusPool.resolveForProtocol(participant.getProtocol(), objectDirectory));
        return ParticipantConsistency.compute(
                participant, yokedNetwork.runWithNoise(noise).networks());
    }
}
