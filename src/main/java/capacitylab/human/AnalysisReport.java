package capacitylab.human;

import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.io.json.JsonFiles;
import capacitylab.stats.SampleAtX;
import capacitylab.stats.TTests;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/// Formats a [GroupAnalysis] as JSON, as text or as a table.
public record AnalysisReport(GroupAnalysis analysis) {
    /// Returns the report as the `--json` output prints it.
    public JsonNode toJson() {
        ObjectNode report = JsonFiles.MAPPER.createObjectNode();
        ArrayNode groups = report.putArray("groups");
        for (GroupAnalysis.Group group : analysis.groups()) {
            ObjectNode node = groups.addObject()
                    .put("title", group.getTitle())
                    .put("condition", group.protocol().getCondition().getKeyword())
                    .put("stimuli", group.protocol().stimuli())
                    .put("version", group.protocol().getVersion().getKeyword())
                    .put("n", group.participants().size());
            node.set("secondHalf", summariseAsJson(group.secondHalfAccuracies()));
            node.set("test", summariseAsJson(group.testAccuracies()));
            ArrayNode participantNodes = node.putArray("participants");
            group.participants()
                    .forEach(participant -> participantNodes
                            .addObject()
                            .put("id", participant.getId())
                            .put(
                                    "secondHalf",
                                    participant.computeSecondHalfAccuracy().orElseThrow())
                            .put("test", participant.computeTestAccuracy().orElseThrow())
                            .put("excludedTrials", participant.countExcludedTrials()));
        }
        ArrayNode comparisons = report.putArray("comparisons");
        analysis.comparisons()
                .forEach(comparison -> comparisons
                        .addObject()
                        .put("first", comparison.objectGroup().getTitle())
                        .put("second", comparison.pixelGroup().getTitle())
                        .putPOJO("tTest", comparison.tTest())
                        .putPOJO("cohensD", comparison.effectSize()));
        return report.putPOJO("leftOut", analysis.exclusions());
    }

    /// Returns the report's paragraphs. Each is a list of a heading followed by its lines.
    public List<List<String>> createParagraphs() {
        var paragraphs = new ArrayList<List<String>>();
        for (GroupAnalysis.Group group : analysis.groups()) {
            paragraphs.add(List.of(
                    group.getTitle() + ": "
                            + TextFormats.formatQuantity(group.participants().size(), "participant"),
                    "Second half of training: " + formatStatistics(group.secondHalfAccuracies()),
                    "Test: " + formatStatistics(group.testAccuracies()),
                    "Excluded trials: %s of %s"
                            .formatted(
                                    TextFormats.formatCount(group.participants().stream()
                                            .mapToLong(ParticipantRecord::countExcludedTrials)
                                            .sum()),
                                    TextFormats.formatCount(
                                            (long) group.participants().size()
                                                    * group.protocol().getTrialCount()))));
        }
        for (GroupAnalysis.ConditionComparison comparison : analysis.comparisons()) {
            paragraphs.add(List.of(
                    comparison.objectGroup().protocol().getStimuliTitle() + " against random pixels in the test, "
                            + comparison.objectGroup().protocol().describeVersion(),
                    comparison
                                    .tTest()
                                    .map(AnalysisReport::formatStatistics)
                                    .orElse("A t test needs two participants in each group, and scores that differ")
                            + comparison
                                    .effectSize()
                                    .map(effect -> "; Cohen's d = %s, 95 %% CI [%s, %s]"
                                            .formatted(
                                                    TextFormats.formatFixed(effect.d(), 2),
                                                    TextFormats.formatFixed(effect.low(), 2),
                                                    TextFormats.formatFixed(effect.high(), 2)))
                                    .orElse("")));
        }
        if (!analysis.exclusions().isEmpty()) {
            paragraphs.add(Stream.concat(Stream.of("Left out"), analysis.exclusions().stream())
                    .toList());
        }
        return paragraphs;
    }

    /// Returns the paragraphs of [#createParagraphs], with the lines indented below each heading.
    public String toText() {
        return createParagraphs().stream()
                .map(lines -> String.join("\n  ", lines) + "\n")
                .collect(Collectors.joining());
    }

    /// Returns a table with one row for each included participant.
    public ExportTable toTable() {
        return new ExportTable(
                List.of(
                        "participant",
                        "condition",
                        "stimuli",
                        "protocol",
                        "second_half_accuracy",
                        "test_accuracy",
                        "excluded_trials"),
                analysis.groups().stream()
                        .flatMap(group -> group.participants().stream()
                                .map(participant -> List.<Object>of(
                                        participant.getId(),
                                        group.protocol().getCondition().getKeyword(),
                                        group.protocol().stimuli(),
                                        group.protocol().describeVersion(),
                                        participant.computeSecondHalfAccuracy().orElseThrow(),
                                        participant.computeTestAccuracy().orElseThrow(),
                                        participant.countExcludedTrials())))
                        .toList());
    }

    private static JsonNode summariseAsJson(SampleAtX accuracies) {
        TTests.Group group = TTests.Group.summariseSample(accuracies);
        return JsonFiles.MAPPER
                .createObjectNode()
                .put("mean", group.mean())
                .putPOJO("sd", Optional.of(group.sd()).filter(_ -> group.n() > 1))
                .putPOJO("againstChance", TTests.testOneSample(GroupAnalysis.CHANCE_ACCURACY, group));
    }

    private static String formatStatistics(SampleAtX accuracies) {
        TTests.Group group = TTests.Group.summariseSample(accuracies);
        return "M = " + TextFormats.formatFixed(group.mean(), 3)
                + (group.n() > 1 ? ", SD = " + TextFormats.formatFixed(group.sd(), 3) : "")
                + TTests.testOneSample(GroupAnalysis.CHANCE_ACCURACY, group)
                        .map(test -> "; against chance, " + formatStatistics(test))
                        .orElse("");
    }

    private static String formatStatistics(TTests.Result test) {
        return "t(%d) = %s, %s"
                .formatted(test.df(), TextFormats.formatFixed(test.t(), 2), TextFormats.formatPValue(test.p()));
    }
}
