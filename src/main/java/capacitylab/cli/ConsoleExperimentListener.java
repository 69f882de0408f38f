package capacitylab.cli;

import capacitylab.api.ExperimentService;
import capacitylab.api.RunContext;
import capacitylab.api.RunRequest;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.format.TextFormats;
import capacitylab.training.TrainingControl;
import capacitylab.training.TrainingRun;
import java.util.Optional;
import picocli.CommandLine;

/// Prints an experiment's heading and progress on standard error, and its results on standard output.
final class ConsoleExperimentListener implements ExperimentService.Listener, AutoCloseable {
    private final CommandLine commandLine;
    private final Experiment experiment;
    private ConsoleProgressReporter progressReporter;
    private Optional<ExperimentDataSets> dataSets = Optional.empty();
    private int runCount;

    ConsoleExperimentListener(CommandLine commandLine, Experiment experiment) {
        this.commandLine = commandLine;
        this.experiment = experiment;
        progressReporter = new ConsoleProgressReporter(
                commandLine.getErr(), "Importing " + TextFormats.replaceControlCharacters(experiment.data()));
    }

    /// Runs `request` until it is done or the user presses Ctrl+C, and prints its progress and results.
    static void runExperiment(
            ExperimentService service, RunRequest request, RunContext context, CommandLine commandLine) {
        var control = new TrainingControl();
        try (var _ = new GracefulShutdownHook(control)) {
            try (var listener = new ConsoleExperimentListener(commandLine, request.getExperiment())) {
                service.runExperiment(request, context, control, listener);
                listener.printHeading();
            }
            if (!control.awaitResumeOrStop()) {
                commandLine.getErr().println("Stopped. Run the same command again to resume");
            }
        }
    }

    /// Prints the heading, unless progress or a message has already printed it.
    void printHeading() {
        progressReporter.printHeading();
    }

    /// Sets a heading that names Slurm as the executor. [#onBackendSelected] replaces it if this process trains
    /// the runs.
    @Override
    public void onDataOpened(ExperimentDataSets openedDataSets, int plannedRunCount) {
        dataSets = Optional.of(openedDataSets);
        runCount = plannedRunCount;
        setHeading("Slurm");
    }

    @Override
    public void onBackendSelected(EngineBackend backend) {
        backend.warnings().forEach(commandLine.getErr()::println);
        setHeading(backend.getDescription());
    }

    @Override
    public void onRunChanged(TrainingRun run, ExperimentProgress progress) {
        progressReporter.showProgress(progress.formatSummary() + ", "
                + TextFormats.formatCount(Math.round(progress.imagesPerSecond())) + " images/s");
    }

    @Override
    public void onProgress(ExperimentProgress progress) {
        progressReporter.showProgress(progress.formatSummary());
    }

    @Override
    public void onPreparing(String message) {
        progressReporter.showProgress(message);
    }

    @Override
    public void onMessage(String message) {
        progressReporter.printMessage(message);
    }

    @Override
    public void onReportWritten(ExperimentService.WrittenReport report) {
        printHeading();
        progressReporter.close();
        ResultsPrinter.printReport(report, commandLine.getOut(), commandLine.getErr());
    }

    @Override
    public void close() {
        progressReporter.close();
    }

    private void setHeading(String executor) {
        progressReporter.close();
        progressReporter = new ConsoleProgressReporter(
                commandLine.getErr(), RunHeading.formatHeading(experiment, dataSets.orElseThrow(), runCount, executor));
    }
}
