package capacitylab.cli;

import capacitylab.data.diet.DietBuilder;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.diet.NounVocabulary;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.task.CancellationToken;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The `diet` command, which builds a diet and a control of the same size.
@Command(
        name = "diet",
        description =
                "Builds a diet of concrete, frequent, basic-level categories from your images, and a control of the same size. They are small JSON files, for 'run diets'.")
final class DietCommand implements Runnable {
    private final DataSetRepository repository;

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "DATA",
            description =
                    "A directory with a subdirectory for each class, such as ecoset or ILSVRC 2012; or builtin or cifar10.")
    private String data;

    @Option(names = "--words", paramLabel = "FILE", description = "Brysbaert's table of concreteness and frequency.")
    private Optional<Path> wordTableFile = Optional.empty();

    @Option(
            names = "--list",
            paramLabel = "FILE",
            description = "The categories, one word per line, instead of the table's top-ranked nouns.")
    private Optional<Path> categoryListFile = Optional.empty();

    @Option(
            names = "--nouns",
            paramLabel = "N",
            description = "How many of the table's top-ranked nouns may be categories (3500).")
    private int nounCount = NounVocabulary.DEFAULT_NOUN_COUNT;

    @Option(
            names = "--least",
            paramLabel = "N",
            description = "The minimum number of training images in a category (750).")
    private int minImageCount = DietBuilder.DEFAULT.minImageCount();

    @Option(names = "--most", paramLabel = "N", description = "The maximum number of images in a category (1000).")
    private int maxImageCount = DietBuilder.DEFAULT.maxImageCount();

    @Option(names = "--by-frequency", description = "Samples categories by how often their word is used.")
    private boolean byFrequency;

    @Option(
            names = "--control",
            paramLabel = "DATA",
            description = "The data set from which the control's classes are drawn (DATA).")
    private Optional<String> control = Optional.empty();

    @Option(names = "--seed", description = "The seed for drawing the control's classes (1).")
    private long seed = 1;

    @Option(
            names = "--out",
            required = true,
            paramLabel = "DIR",
            description = "The directory for diet.json and control.json.")
    private Path outputDirectory;

    DietCommand(DataSetRepository repository) {
        this.repository = repository;
    }

    @Override
    public void run() {
        Ranges.requireRange("--nouns", nounCount, 2, 1e6);
        var dietBuilder = new DietBuilder(minImageCount, maxImageCount, byFrequency);
        NounVocabulary vocabulary = NounVocabulary.readVocabulary(wordTableFile, categoryListFile, nounCount)
                .orElseThrow(() -> new UserFacingException("No categories are specified. Add --words, --list or both"));
        String source = DataSetRepository.resolveSource(data, Path.of(""));
        String controlSource = DataSetRepository.resolveSource(control.orElse(data), Path.of(""));
        Map<String, Integer> imageCountsByClass = repository.countImagesByClass(source, new CancellationToken());
        DietDefinition diet =
                dietBuilder.buildDiet(source, DietBuilder.assignCategories(imageCountsByClass, vocabulary), vocabulary);
        DietBuilder.saveDiets(
                diet,
                DietBuilder.buildControl(
                        diet,
                        controlSource,
                        controlSource.equals(source)
                                ? imageCountsByClass
                                : repository.countImagesByClass(controlSource, new CancellationToken()),
                        seed),
                outputDirectory);
        PrintWriter writer = spec.commandLine().getOut();
        diet.categories()
                .forEach(category -> writer.println(TextFormats.replaceControlCharacters("%8d  %s: %s"
                        .formatted(
                                category.images(),
                                category.name(),
                                StringUtils.abbreviate(String.join(", ", category.classes()), 80)))));
        writer.println(diet.describeSize() + ". Wrote " + outputDirectory.resolve(DietBuilder.DIET_FILE_NAME) + " and "
                + outputDirectory.resolve(DietBuilder.CONTROL_FILE_NAME));
    }
}
