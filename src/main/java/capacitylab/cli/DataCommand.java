package capacitylab.cli;

import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.DataWarnings;
import capacitylab.data.ImageSource;
import capacitylab.data.TrainTestDuplicate;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.model.ImagenetWeights;
import capacitylab.network.NetworkDefinition;
import capacitylab.random.GaussianGenerator;
import capacitylab.task.TaskMonitor;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ObjectNode;

/// The `data` command, whose subcommands download, import, inspect and preview data sets.
@Command(name = "data", description = "Downloads data sets and weights, and inspects a data set.")
final class DataCommand {
    private static final String SOURCE_DESCRIPTION =
            "builtin, cifar10, CIFAR's archive or directory, or a directory with a subdirectory of images for each class.";

    private final DataSetRepository repository;

    @Spec
    private CommandSpec spec;

    DataCommand(DataSetRepository repository) {
        this.repository = repository;
    }

    @Command(
            name = "download",
            description =
                    "Downloads CIFAR-10 (170 MB), or the ImageNet weights of ResNet-50 (imagenet, 102 MB) or ResNet-18 (47 MB), and verifies it.")
    void downloadData(
            @Parameters(
                            paramLabel = "cifar10|imagenet|imagenet-resnet-18",
                            arity = "0..1",
                            defaultValue = DataSetRepository.CIFAR_10)
                    String name) {
        if (name.equalsIgnoreCase(DataSetRepository.CIFAR_10)) {
            runDownload(repository.distribution().archiveUri(), repository::downloadCifar);
            getOutputWriter().println(describeInstalledCifar());
            return;
        }
        ImagenetWeights weights = ImagenetWeights.findBySource(name)
                .orElseThrow(() ->
                        new UserFacingException("The download must be cifar10, imagenet or imagenet-resnet-18, but is '"
                                + TextFormats.replaceControlCharacters(name) + "'"));
        runDownload(weights.getDownload().getUri(), monitor -> weights.install(repository.directories(), monitor));
        getOutputWriter().println("The ImageNet weights are in " + weights.getPath(repository.directories()));
    }

    private void runDownload(URI uri, Consumer<TaskMonitor> download) {
        try (var progressReporter =
                new ConsoleProgressReporter(spec.commandLine().getErr(), "Downloading " + uri)) {
            download.accept(progressReporter.createMonitor());
        }
    }

    @Command(name = "import", description = "Verifies and installs a copy of CIFAR-10 that you already have.")
    void importCifar(
            @Parameters(
                            paramLabel = "PATH",
                            description = "cifar-10-binary.tar.gz or cifar-10-python.tar.gz, or its directory.")
                    Path path) {
        repository.importCifar(path);
        getOutputWriter().println(describeInstalledCifar());
    }

    @Command(
            name = "inspect",
            description =
                    "Counts a data set's images, and lists duplicates between its splits and the files that it rejects.")
    void inspectDataSet(
            @Parameters(paramLabel = "PATH", description = SOURCE_DESCRIPTION) String source,
            @Option(names = "--json", description = "Prints JSON.") boolean json) {
        DataSet data = openDataSet(
                repository,
                source,
                DataSet.DEFAULT_SHAPE.width(),
                spec.commandLine().getErr());
        data.requireValidLayout();
        List<String> warnings = DataWarnings.collectWarnings(data);
        int[] trainingCounts = data.countImagesByClass(DataSplit.TRAINING);
        int[] testCounts = data.countImagesByClass(DataSplit.TEST);
        List<TrainTestDuplicate> duplicates = TrainTestDuplicate.findDuplicates(data);
        if (json) {
            ObjectNode report = JsonFiles.MAPPER
                    .createObjectNode()
                    .put("name", data.getName())
                    .put(
                            "images",
                            Arrays.stream(trainingCounts).sum()
                                    + Arrays.stream(testCounts).sum());
            for (int i = 0; i < trainingCounts.length; i++) {
                report.withObjectProperty("classes")
                        .put(data.getClassNames().get(i), trainingCounts[i] + testCounts[i]);
                report.withObjectProperty("training").put(data.getClassNames().get(i), trainingCounts[i]);
                report.withObjectProperty("test").put(data.getClassNames().get(i), testCounts[i]);
            }
            report.withObjectProperty("classes");
            getOutputWriter()
                    .println(report.putPOJO("duplicates", duplicates)
                            .putPOJO("rejected", data.getRejectedFiles())
                            .putPOJO("warnings", warnings));
            return;
        }
        getOutputWriter()
                .printf(
                        "%s: %s%n%n%10s %8s  class%n",
                        TextFormats.replaceControlCharacters(data.getName()),
                        data.describeContents(),
                        "training",
                        "test");
        IntStream.range(0, trainingCounts.length)
                .forEach(i -> getOutputWriter()
                        .printf(
                                "%10s %8s  %s%n",
                                trainingCounts[i],
                                testCounts[i],
                                TextFormats.replaceControlCharacters(
                                        data.getClassNames().get(i))));
        getOutputWriter().printf("%nTest images that are also training images: %s%n", duplicates.size());
        duplicates.forEach(duplicate -> getOutputWriter()
                .println(TextFormats.replaceControlCharacters("  " + duplicate.test() + " = " + duplicate.training())));
        getOutputWriter().println("Rejected: " + data.getRejectedFiles().size());
        data.getRejectedFiles()
                .forEach(file -> getOutputWriter()
                        .println(TextFormats.replaceControlCharacters("  " + file.file() + ": " + file.reason())));
        warnings.forEach(getOutputWriter()::println);
    }

    @Command(name = "preview", description = "Saves one image as a network receives it, before standardisation.")
    void savePreview(
            @Parameters(paramLabel = "PATH", description = SOURCE_DESCRIPTION) String source,
            @Option(names = "--index", paramLabel = "I", description = "The zero-based index, in file order.")
                    int index,
            @Option(
                            names = "--size",
                            paramLabel = "PIXELS",
                            defaultValue = "32",
                            description = "The network's input size (32).")
                    int imageSize,
            @Option(names = "--out", required = true, paramLabel = "FILE.png") Path file) {
        Ranges.requireRange("--size", imageSize, NetworkDefinition.MIN_IMAGE_SIZE, NetworkDefinition.MAX_IMAGE_SIZE);
        DataSet data =
                openDataSet(repository, source, imageSize, spec.commandLine().getErr());
        List<DataSet.SplitIndex> splitIndices = data.listImageIndices();
        if (splitIndices.isEmpty()) {
            throw new UserFacingException(
                    data.getName() + " has no readable image. Run 'data inspect' to list the rejected files");
        }
        Ranges.requireRange("--index", index, 0, splitIndices.size() - 1);
        DataSet.SplitIndex splitIndex = splitIndices.get(index);
        float[] pixels = new float[3 * imageSize * imageSize];
        new ImageSource.Streamed(data, splitIndex.split(), new int[] {splitIndex.index()})
                .readUpscaled(0, pixels, new GaussianGenerator());
        var thumbnail = new LabelledThumbnail(
                data.getClassNames().get(data.getLabels(splitIndex.split())[splitIndex.index()]), pixels);
        thumbnail.savePng(file);
        getOutputWriter()
                .println(TextFormats.replaceControlCharacters(
                        data.getImageTitle(splitIndex) + ", class " + thumbnail.getLabel()));
    }

    /// Opens `source` at `imageSize` pixels, and reports import progress on `err`.
    static DataSet openDataSet(DataSetRepository repository, String source, int imageSize, PrintWriter err) {
        try (var progressReporter =
                new ConsoleProgressReporter(err, "Importing " + TextFormats.replaceControlCharacters(source))) {
            return repository.openDataSet(
                    DataSetRepository.resolveSource(source, Path.of("")), imageSize, progressReporter.createMonitor());
        }
    }

    private String describeInstalledCifar() {
        DataSet data = repository.openDataSet(DataSetRepository.CIFAR_10);
        return data.getName() + " is in " + repository.getCifarDirectory() + ": " + data.describeContents();
    }

    private PrintWriter getOutputWriter() {
        return spec.commandLine().getOut();
    }
}
