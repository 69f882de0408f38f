package capacitylab.cli;

import capacitylab.api.ExperimentService;
import capacitylab.api.RunContext;
import capacitylab.api.RunRequest;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.slurm.SlurmSubmitter;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.figure.ExperimentPng;
import capacitylab.model.WeightsSource;
import capacitylab.platform.AppDirectories;
import capacitylab.platform.JvmCommandBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The `run` command, which trains or resumes an experiment, submits it to Slurm, or estimates its cost.
@Command(
        name = "run",
        description =
                "Trains an experiment or a study, and writes figure.png and results.csv. Several values of a setting make a sweep. Run the same command again to resume.")
final class RunCommand implements Runnable {
    private final ExperimentService service;
    private final AppDirectories appDirectories;

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "PRESET|FILE",
            completionCandidates = PresetNames.class,
            description = "An experiment's JSON file, a figure's PNG, or one of ${COMPLETION-CANDIDATES}.")
    private String presetOrFile;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "DIR",
            description = "The directory for the runs and results.")
    private Path outputDirectory;

    @Option(
            names = "--data",
            paramLabel = "builtin|cifar10|PATH",
            description =
                    "The images (the paper-scale presets use cifar10, and the others builtin). PATH is CIFAR's archive or directory, or a directory with a subdirectory for each class.")
    private @Nullable String data;

    @Option(
            names = "--weights",
            paramLabel = "NAME|PATH",
            description =
                    "The initial weights of frozen and fine-tuned runs. NAME is imagenet (ResNet-50), imagenet-resnet-18 or objects. PATH is a finished run or a safetensors file, and sets the network too.")
    private @Nullable String weights;

    @Option(
            names = "--reuse",
            paramLabel = "DIR",
            description = "Another experiment's directory, whose finished runs are copied instead of trained.")
    private List<Path> reuseDirectories = new ArrayList<>();

    @Option(names = "--estimate", description = "Estimates the time and disk space, without training.")
    private boolean estimateOnly;

    @Option(
            names = "--retrain-damaged",
            description =
                    "Trains again the runs in --out whose files are damaged or missing, and moves their old files to DIR/damaged.")
    private boolean retrainDamaged;

    @Mixin
    private TrainingOptions options;

    @Mixin
    private ClusterOptions clusterOptions;

    static final class PresetNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Stream.concat(Experiment.listPresets().stream(), Experiment.listStudyPresets().stream())
                    .iterator();
        }
    }

    RunCommand(ExperimentService service, AppDirectories appDirectories) {
        this.service = service;
        this.appDirectories = appDirectories;
    }

    @Override
    public void run() {
        RunRequest request = RunRequest.of(loadExperiment(), outputDirectory)
                .withEngine(options.parseEngineType())
                .withReuseDirectories(reuseDirectories)
                .withRetrainDamaged(retrainDamaged);
        Optional<SlurmSubmitter> submitter = clusterOptions.createSubmitter(options.parseEngineType());
        if (estimateOnly) {
            printEstimate(request);
        } else if (submitter.isPresent()) {
            submitToSlurm(request, submitter.get());
        } else {
            ConsoleExperimentListener.runExperiment(service, request, new RunContext.Standalone(), spec.commandLine());
        }
    }

    private void printEstimate(RunRequest request) {
        try (var listener = new ConsoleExperimentListener(spec.commandLine(), request.getExperiment())) {
            String summary = service.describeResources(request, listener);
            listener.printHeading();
            spec.commandLine().getOut().println(summary);
        }
    }

    /// Submits the runs that are not done as a job array, whose tasks run [SlurmTaskCommand].
    private void submitToSlurm(RunRequest request, SlurmSubmitter submitter) {
        List<Integer> pendingRuns;
        try (var listener = new ConsoleExperimentListener(spec.commandLine(), request.getExperiment())) {
            pendingRuns = service.prepareExperiment(request, listener);
            listener.printHeading();
        }
        if (pendingRuns.isEmpty()) {
            return;
        }
        var directory = new ExperimentDirectory(outputDirectory);
        List<String> taskCommand = JvmCommandBuilder.buildCommand(
                Main.class.getName(),
                List.of(),
                List.of(
                        "task",
                        outputDirectory.toAbsolutePath().toString(),
                        options.parseEngineType().getKeyword()));
        String jobId = submitter.submitJobArray(
                directory,
                appDirectories,
                directory.readExperiment().expandRuns().size(),
                pendingRuns,
                taskCommand);
        spec.commandLine()
                .getOut()
                .println("Submitted Slurm job " + jobId + ". 'capacity-lab report " + outputDirectory
                        + "' and the window show the results so far");
    }

    private Experiment loadExperiment() {
        Experiment loaded = ExperimentPng.isPng(presetOrFile)
                ? ExperimentPng.readExperiment(Path.of(presetOrFile))
                : Experiment.load(presetOrFile);
        Experiment experiment = options.applyAssignments(
                weights == null
                        ? loaded
                        : loaded.withPretrainedNetwork(WeightsSource.resolveSource(weights, Path.of(""))));
        if (weights != null
                && experiment.expandRuns().stream()
                        .allMatch(run -> run.findPretrainedStart().isEmpty())) {
            throw new UserFacingException("No run would use --weights. Add --set start=frozen or start=fine-tune");
        }
        return data == null ? experiment : experiment.withData(data);
    }
}
