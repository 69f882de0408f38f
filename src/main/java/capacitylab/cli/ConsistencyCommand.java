package capacitylab.cli;

import capacitylab.api.EvaluationService;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.ErrorConsistency;
import capacitylab.evaluation.ScoredImages;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.stats.AgreementTable;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.apache.commons.io.FilenameUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ObjectNode;

/// The `consistency` command, which computes the error consistency of two networks.
@Command(
        name = "consistency",
        description =
                "Computes two networks' error consistency: Cohen's kappa on right and wrong answers to the same images.")
final class ConsistencyCommand implements Runnable {
    private static final String SOURCE_DESCRIPTION =
            "A run's directory, an exported .safetensors file, or a .csv file that 'evaluate' wrote.";

    private final EvaluationService service;

    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "FIRST", description = SOURCE_DESCRIPTION)
    private Path first;

    @Parameters(index = "1", paramLabel = "SECOND", description = SOURCE_DESCRIPTION)
    private Path second;

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    @Mixin
    private EvaluationOptions options;

    ConsistencyCommand(EvaluationService service) {
        this.service = service;
    }

    @Override
    public void run() {
        boolean hasEvaluationOption = spec.commandLine().getParseResult().matchedOptions().stream()
                .anyMatch(option -> !option.longestName().equals("--json"));
        if (isTable(first) && isTable(second) && hasEvaluationOption) {
            throw new UserFacingException(
                    "The answers in two tables cannot be evaluated again. Pass the runs instead, or remove the options");
        }
        ErrorConsistency consistency = ErrorConsistency.compare(loadScores(first), loadScores(second));
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(createJson(consistency));
        } else {
            out.println("Accuracy is %s for the first network and %s for the second."
                    .formatted(
                            TextFormats.formatPercent(consistency.table().computeFirstAccuracy()),
                            TextFormats.formatPercent(consistency.table().computeSecondAccuracy())));
            out.println(consistency.describeResult());
        }
    }

    private ScoredImages loadScores(Path source) {
        return isTable(source)
                ? ScoredImages.readTable(source)
                : ScoredImages.of(options.evaluateModel(
                        service,
                        source,
                        UnaryOperator.identity(),
                        spec.commandLine().getErr()));
    }

    private static boolean isTable(Path source) {
        return !Files.isDirectory(source)
                && FilenameUtils.isExtension(source.toString().toLowerCase(Locale.ROOT), "csv", "tsv", "txt", "xlsx");
    }

    private static ObjectNode createJson(ErrorConsistency consistency) {
        AgreementTable table = consistency.table();
        return JsonFiles.MAPPER
                .createObjectNode()
                .put("kappa", consistency.kappa())
                .put("lower", consistency.lower())
                .put("upper", consistency.upper())
                .put("imageCount", consistency.imageCount())
                .put("observedAgreement", table.computeObservedAgreement())
                .put("expectedAgreement", table.computeExpectedAgreement())
                .put("firstAccuracy", table.computeFirstAccuracy())
                .put("secondAccuracy", table.computeSecondAccuracy());
    }
}
