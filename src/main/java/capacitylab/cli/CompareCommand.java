package capacitylab.cli;

import capacitylab.analysis.query.GroupComparison;
import capacitylab.api.RunCollection;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.stats.MeanDifference;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// The `compare` command, which tests the differences between groups of runs.
@Command(
        name = "compare",
        description =
                "Compares a metric between groups of runs, over seeds, and prints a sentence for each pair of groups.")
final class CompareCommand implements Runnable {
    private final AppDirectories home;

    @Spec
    private CommandSpec spec;

    @Parameters(
            paramLabel = "DIR",
            arity = "1..*",
            description = "Experiments' directories, or directories that contain them.")
    private List<Path> directories;

    @Option(
            names = "--by",
            paramLabel = "KEY",
            required = true,
            description = "The setting whose values are the groups.")
    private String by;

    @Option(names = "--y", paramLabel = "METRIC", required = true, description = "A metric, such as test_accuracy.")
    private String metric;

    @Option(
            names = "--where",
            paramLabel = "KEY=VALUE",
            description = "Keeps only these runs. !=, <, <=, > and >= work too.")
    private List<String> filters = new ArrayList<>();

    @Option(
            names = "--average-over",
            paramLabel = "KEY",
            split = ",",
            description = "A setting that may differ within a group. Each seed's runs are averaged first.")
    private List<String> averageOver = new ArrayList<>();

    @Option(names = "--out", paramLabel = "FILE.csv", description = "Also writes the tests as a table.")
    private @Nullable Path outputFile;

    @Option(names = "--json", description = "Prints JSON.")
    private boolean json;

    CompareCommand(AppDirectories home) {
        this.home = home;
    }

    @Override
    public void run() {
        PrintWriter err = spec.commandLine().getErr();
        var runs = new RunCollection(directories, home);
        runs.listErrors().forEach(err::println);
        GroupComparison comparison = runs.compareGroups(by, metric, filters, averageOver);
        comparison.notes().forEach(err::println);
        if (outputFile != null) {
            comparison.toTable().writeCsv(outputFile);
        }
        PrintWriter out = spec.commandLine().getOut();
        if (json) {
            out.println(toJson(comparison));
        } else {
            comparison.tests().forEach(test -> out.println(comparison.describeTest(test)));
        }
    }

    /// Returns the groups and tests. The numbers of an undefined test are null.
    private static ObjectNode toJson(GroupComparison comparison) {
        ObjectNode report = JsonFiles.MAPPER.createObjectNode();
        ArrayNode groups = report.putArray("groups");
        for (GroupComparison.Group group : comparison.groups()) {
            groups.addObject()
                    .put("value", group.value().text())
                    .put("mean", group.toSample().computeMean())
                    .put("runCount", group.runCount())
                    .put("seedCount", group.valuesBySeed().size());
        }
        ArrayNode tests = report.putArray("tests");
        for (GroupComparison.PairTest test : comparison.tests()) {
            Optional<MeanDifference.Inference> inference = test.difference().inference();
            tests.addObject()
                    .put("first", test.first().value().text())
                    .put("second", test.second().value().text())
                    .put("method", test.difference().method().getKeyword())
                    .put("difference", test.difference().value())
                    .put("lower", inference.map(MeanDifference.Inference::lower).orElse(null))
                    .put("upper", inference.map(MeanDifference.Inference::upper).orElse(null))
                    .put(
                            "p",
                            inference.map(_ -> test.correctedP().orElseThrow()).orElse(null))
                    .put(
                            "uncorrectedP",
                            inference.map(MeanDifference.Inference::p).orElse(null))
                    .put("t", inference.map(MeanDifference.Inference::t).orElse(null))
                    .put(
                            "df",
                            inference
                                    .map(MeanDifference.Inference::degreesOfFreedom)
                                    .orElse(null))
                    .put(
                            "effectSize",
                            inference.map(MeanDifference.Inference::effectSize).orElse(null));
        }
        return report;
    }
}
