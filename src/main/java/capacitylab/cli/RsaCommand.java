package capacitylab.cli;

import capacitylab.analysis.rsa.NetworkSelection;
import capacitylab.analysis.rsa.RsatoolboxWriter;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.report.RsaReport;
import capacitylab.rsa.BootstrapComparison;
import capacitylab.rsa.BootstrapConfig;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.ModelComparison;
import capacitylab.rsa.PairedModelTest;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.ReferenceRdms;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.StimulusMatch;
import capacitylab.rsa.StimulusSet;
import capacitylab.rsa.io.Kriegeskorte92DataSet;
import capacitylab.rsa.io.RdmFile;
import capacitylab.rsa.io.RdmSet;
import capacitylab.rsa.io.ReadOptions;
import capacitylab.task.TaskMonitor;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// The `rsa` command, whose subcommands perform representational similarity analysis.
@Command(
        name = "rsa",
        description = "Compares representational dissimilarity matrices (RDMs) of models and networks with a brain's.")
final class RsaCommand {
    private static final String RDM_FILE_DESCRIPTION = "A MAT, NumPy, HDF5, CSV or xlsx file, or a directory of them.";

    private final DataSetRepository repository;

    @Spec
    private CommandSpec spec;

    static final class ScoringOptions {
        @Option(names = "--method", paramLabel = "METHOD", description = "tau-a (the default), spearman or pearson.")
        private String method = CorrelationMethod.TAU_A.getKeyword();
    }

    RsaCommand(DataSetRepository repository) {
        this.repository = repository;
    }

    @Command(
            name = "download",
            description = "Downloads and verifies the 92 stimuli, and four subjects' IT RDMs (4 MB).")
    void downloadStimuli() {
        var dataSet = new Kriegeskorte92DataSet(repository.directories());
        dataSet.downloadFiles(TaskMonitor.createSilent());
        getOutputWriter()
                .println("The stimuli and RDMs are in "
                        + dataSet.getStimuliPath().getParent());
    }

    @Command(
            name = "compare",
            description =
                    "Scores each model's RDM against each subject's, with the noise ceiling and a test of each pair of models.")
    void compareRdms(
            @Parameters(index = "0", paramLabel = "MODELS", description = RDM_FILE_DESCRIPTION) Path models,
            @Parameters(index = "1", paramLabel = "BRAIN", description = RDM_FILE_DESCRIPTION) Path brain,
            @Mixin ScoringOptions scoringOptions,
            @Mixin RdmOptions brainOptions,
            @Mixin RdmOptions.ModelOptions modelOptions,
            @Mixin BootstrapOptions bootstrapOptions,
            @Option(names = "--json", description = "Prints JSON.") boolean json) {
        CorrelationMethod method = CorrelationMethod.parseKeyword(scoringOptions.method);
        ReadOptions options = brainOptions.parseOptions();
        RdmFile.ModelsAndBrain inputs = RdmFile.readModelsAndBrain(
                new RdmFile(models), modelOptions.parseOptions(options), new RdmFile(brain), options);
        ReferenceRdms reference = inputs.brain().toReference();
        String matching = StimulusMatch.matchStimuli(
                        inputs.models().rdms().getFirst().getStimulusList(),
                        reference.subjects().getFirst().getStimulusList())
                .description();
        ModelComparison comparison =
                ModelComparison.compareModels(inputs.models().rdms(), reference.subjects(), method);
        Optional<BootstrapComparison> bootstrap = bootstrapOptions.parseConfig().map(config -> {
            try (var progressReporter =
                    new ConsoleProgressReporter(spec.commandLine().getErr(), "Bootstrapping")) {
                return BootstrapComparison.compareModels(
                        inputs.models().rdms(), reference.subjects(), method, config, progressReporter.createMonitor());
            }
        });
        Optional<String> caveat = PairedModelTest.describeSampleSizeLimit(
                        reference.subjects().size())
                .filter(_ -> !comparison.pairwiseTests().isEmpty() && (json || bootstrap.isEmpty()));
        if (json) {
            ObjectNode report = JsonFiles.MAPPER.createObjectNode().put("method", method.getKeyword());
            report.putPOJO(
                    "subjects", reference.subjects().stream().map(Rdm::getName).toList());
            report.putObject("input")
                    .putPOJO("models", inputs.models().summary())
                    .putPOJO("brain", inputs.brain().summary())
                    .put("matching", matching);
            ArrayNode scores = report.putArray("models");
            comparison
                    .models()
                    .forEach(model -> scores.addObject()
                            .put("name", model.name())
                            .put("mean", model.subjects().computeMean())
                            .putPOJO("subjects", model.subjects().values()));
            bootstrap.ifPresent(value -> addBootstrap(report, scores, value));
            getOutputWriter()
                    .println(report.putPOJO("noiseCeiling", comparison.noiseCeiling())
                            .putPOJO("tests", comparison.pairwiseTests())
                            .putPOJO("notes", caveat.stream().toList()));
            return;
        }
        printSummary("Models", inputs.models());
        printSummary("Brain", inputs.brain());
        getOutputWriter().println(matching);
        getOutputWriter()
                .println(method.getTitle() + " against " + TextFormats.replaceControlCharacters(reference.getTitle()));
        createPrinter().printModels(comparison, bootstrap);
        caveat.ifPresent(getOutputWriter()::println);
    }

    private static void addBootstrap(ObjectNode report, ArrayNode models, BootstrapComparison bootstrap) {
        BootstrapConfig config = bootstrap.result().getConfig();
        for (int index = 0; index < models.size(); index++) {
            models.get(index).asObject().putPOJO("bootstrap", bootstrap.result().summariseModel(index));
        }
        report.putObject("bootstrap")
                .put("factor", config.factor().getKeyword())
                .put("resamples", config.resampleCount())
                .put("seed", config.seed())
                .put("methods", config.describeMethod())
                .putPOJO("noiseCeiling", bootstrap.result().computeCeilingIntervals())
                .putPOJO("tests", bootstrap.pairwiseTests());
    }

    @Command(
            name = "convert",
            description = "Reports how a file of RDMs is parsed, and saves them as an HDF5 file that rsatoolbox opens.")
    void convertRdms(
            @Parameters(paramLabel = "RDMS", description = RDM_FILE_DESCRIPTION) Path input,
            @Option(names = "--out", required = true, paramLabel = "FILE.hdf5") Path output,
            @Mixin RdmOptions options) {
        if (!output.toString().matches("(?s).*\\.(hdf5|h5)")) {
            throw new UserFacingException("--out must end in .hdf5 or .h5, but is " + output);
        }
        if (Files.exists(output)) {
            throw new UserFacingException(output + " already exists. Delete it, or choose another --out");
        }
        RdmSet rdms = new RdmFile(input).readSubjects(options.parseOptions(), OptionalInt.empty());
        printSummary("Input", rdms);
        RsatoolboxWriter.writeRdms(output, rdms.rdms(), "subject");
        spec.commandLine().getErr().println("Wrote " + output);
    }

    @Command(
            name = "networks",
            description =
                    "Compares any number of networks with the brain, layer by layer. Given a diet study it compares the diets; given a noise sweep it draws the joint figure.")
    void compareNetworks(
            @Parameters(
                            paramLabel = "NETWORK",
                            arity = "1..*",
                            description =
                                    "imagenet, imagenet-resnet-18, a finished run's directory, an exported model, an experiment's directory, which supplies all the seeds of each configuration, or a file or directory with an external model's activations or RDMs.")
                    List<String> networks,
            @Option(
                            names = "--out",
                            required = true,
                            paramLabel = "DIR",
                            description = "The directory for the figures, the tables and the layers' RDMs.")
                    Path outputDirectory,
            @Option(
                            names = "--stimuli",
                            paramLabel = "PATH",
                            description =
                                    "A directory of images or a MAT file (the downloaded 92, or else built-in images).")
                    Optional<Path> stimuli,
            @Option(
                            names = "--brain",
                            paramLabel = "PATH",
                            description =
                                    RDM_FILE_DESCRIPTION + " Without one, the downloaded RDMs or a category model.")
                    Optional<Path> brain,
            @Mixin ScoringOptions scoringOptions,
            @Mixin RdmOptions brainOptions,
            @Mixin RdmOptions.ModelOptions modelOptions,
            @Mixin RdmOptions.LayerOptions layerOptions,
            @Mixin BootstrapOptions bootstrapOptions,
            @Option(
                            names = "--distance",
                            paramLabel = "DISTANCE",
                            defaultValue = "correlation",
                            description = "correlation (the default), euclidean or cosine.")
                    String distance,
            @Option(
                            names = "--draws",
                            paramLabel = "N",
                            defaultValue = "0",
                            description =
                                    "Averages responses over that many draws of noise; 0, the default, turns it off.")
                    int noiseSampleCount,
            @Option(names = "--data", paramLabel = "PATH", description = "The training images, if they have moved.")
                    Optional<String> data) {
        var downloaded = new Kriegeskorte92DataSet(repository.directories());
        boolean useDownloadedSet = stimuli.isEmpty() && downloaded.isInstalled();
        boolean needsImages = stimuli.isPresent()
                || brain.isEmpty()
                || !networks.stream().map(Path::of).allMatch(NetworkSelection::isExternalModel);
        Optional<StimulusSet> loadedImages = needsImages
                ? Optional.of(stimuli.or(
                                () -> Optional.of(downloaded.getStimuliPath()).filter(_ -> useDownloadedSet))
                        .map(RdmFile::readStimuli)
                        .orElseGet(StimulusSet::createBuiltIn))
                : Optional.empty();
        OptionalInt stimulusCount =
                loadedImages.stream().mapToInt(StimulusSet::getStimulusCount).findFirst();
        Optional<RdmSet> subjects = brain.or(
                        () -> Optional.of(downloaded.getBrainRdmsPath()).filter(_ -> useDownloadedSet))
                .map(file -> new RdmFile(file).readSubjects(brainOptions.parseOptions(), stimulusCount));
        StimulusSet images = loadedImages.orElseGet(() ->
                StimulusSet.createWithoutImages(subjects.orElseThrow().rdms().getFirst()));
        images.notes().forEach(message -> getOutputWriter().println(TextFormats.replaceControlCharacters(message)));
        subjects.ifPresent(rdmSet -> {
            printSummary("Brain", rdmSet);
            loadedImages.ifPresent(_ -> getOutputWriter()
                    .println(StimulusMatch.matchStimuli(
                                    rdmSet.rdms().getFirst().getStimulusList(), images.getStimulusList())
                            .description()));
        });
        ReferenceRdms reference = subjects.map(RdmSet::toReference).orElseGet(images::createCategoryModel);
        var config = new RsaConfig(
                images,
                reference,
                DistanceMetric.parseKeyword(distance),
                CorrelationMethod.parseKeyword(scoringOptions.method),
                noiseSampleCount,
                bootstrapOptions.parseConfig());
        RsaReport report;
        try (var progressReporter =
                new ConsoleProgressReporter(spec.commandLine().getErr(), config.describeWithSources())) {
            report = RsaReport.runComparison(
                    config,
                    networks,
                    layerOptions.parseOptions(modelOptions.parseOptions(brainOptions.parseOptions())),
                    repository,
                    data,
                    progressReporter.createMonitor());
        }
        report.saveFiles(outputDirectory);
        report.rsaResult().ifPresent(createPrinter()::printLayers);
        spec.commandLine()
                .getErr()
                .println("Wrote " + outputDirectory.resolve("similarity.png") + " and "
                        + outputDirectory.resolve("similarity.csv"));
    }

    private void printSummary(String role, RdmSet rdms) {
        createPrinter().printSummary(role, rdms.title(), rdms.summary());
    }

    private RsaResultPrinter createPrinter() {
        return new RsaResultPrinter(getOutputWriter());
    }

    private PrintWriter getOutputWriter() {
        return spec.commandLine().getOut();
    }
}
