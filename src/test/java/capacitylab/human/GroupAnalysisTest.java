package capacitylab.human;

import static capacitylab.human.SimulatedParticipants.simulateTestScore;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import capacitylab.io.json.JsonFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class GroupAnalysisTest {
    private static final Protocol PIXEL_PROTOCOL = Protocol.createPaperProtocol(Protocol.RANDOM_PIXELS);
    private static final Protocol OBJECT_PROTOCOL = Protocol.createPaperProtocol(Protocol.BUILT_IN_OBJECTS);

    @TempDir
    Path directory;

    private Path writeParticipant(ParticipantRecord participant, String fileName) {
        ParticipantFile.writeParticipant(participant, directory.resolve(fileName));
        return directory.resolve(fileName);
    }

    private JsonNode analyseDirectory() {
        return JsonFiles.MAPPER.readTree(
                new AnalysisReport(GroupAnalysis.analyseParticipants(ParticipantSet.readFiles(List.of(directory))))
                        .toJson()
                        .toString());
    }

    /// The expected values are from SciPy's `ttest_1samp` and `ttest_ind`.
    @Test
    void statisticsMatchSciPy() {
        Stream.of(48, 55, 61, 43, 50, 72, 52)
                .forEach(correctCount -> writeParticipant(
                        simulateTestScore("p-" + correctCount, PIXEL_PROTOCOL, correctCount),
                        "pixels-" + correctCount + ".csv"));
        Stream.of(57, 60, 44, 51, 59)
                .forEach(correctCount -> writeParticipant(
                        simulateTestScore("o-" + correctCount, OBJECT_PROTOCOL, correctCount),
                        "objects-" + correctCount + ".csv"));
        JsonNode report = analyseDirectory();
        Map.of(
                        "/groups/0/test/mean",
                        0.5442857142857143,
                        "/groups/0/test/sd",
                        0.09571783930858845,
                        "/groups/0/test/againstChance/t",
                        1.2241081440954253,
                        "/groups/0/test/againstChance/p",
                        0.26679298455621675,
                        "/groups/1/test/againstChance/p",
                        0.0012665164997153508,
                        "/groups/1/secondHalf/mean",
                        0.5,
                        "/comparisons/0/tTest/t",
                        5.9944665010172,
                        "/comparisons/0/tTest/p",
                        0.0001330875788536176,
                        "/comparisons/0/cohensD/d",
                        3.5100001773781346)
                .forEach((jsonPointer, expected) -> assertThat(
                                report.at(jsonPointer).asDouble())
                        .as(jsonPointer)
                        .isCloseTo(expected, withinPercentage(1e-7)));
        assertThat(report.at("/groups/1/secondHalf/againstChance").isNull()).isTrue();
    }

    /// Returns the title and participant count of each group in `report`.
    private static List<String> describeGroups(JsonNode report) {
        return report.get("groups")
                .valueStream()
                .map(group -> group.get("title").asString() + " " + group.get("n"))
                .toList();
    }

    @Test
    void duplicateAndPartialFilesCountOnce() {
        ParticipantRecord participant = simulateTestScore("p-one", PIXEL_PROTOCOL, 50);
        writeParticipant(participant, "a.csv");
        writeParticipant(participant, "a again.csv");
        writeParticipant(
                new ParticipantRecord(
                        participant.schedule(), participant.trials().subList(0, 9)),
                "a earlier.csv");
        assertThat(describeGroups(analyseDirectory())).containsExactly("Random pixels, the paper's protocol 1");
    }

    @Test
    void unfinishedParticipantIsExcluded() {
        ParticipantRecord participant = simulateTestScore("p-one", PIXEL_PROTOCOL, 50);
        writeParticipant(participant, "a.csv");
        writeParticipant(
                new ParticipantRecord(
                        new TrialSchedule("p-left", PIXEL_PROTOCOL),
                        participant.trials().subList(0, 599)),
                "b.csv");
        JsonNode report = analyseDirectory();
        assertThat(describeGroups(report)).containsExactly("Random pixels, the paper's protocol 1");
        assertThat(report.get("leftOut").toString()).contains("p-left is unfinished, with 599 of 600");
    }

    @Test
    void participantWithConflictingFilesIsExcluded() {
        writeParticipant(simulateTestScore("p-one", PIXEL_PROTOCOL, 50), "a.csv");
        writeParticipant(simulateTestScore("p-edited", PIXEL_PROTOCOL, 50), "b.csv");
        writeParticipant(simulateTestScore("p-edited", PIXEL_PROTOCOL, 51), "c.csv");
        JsonNode report = analyseDirectory();
        assertThat(describeGroups(report)).containsExactly("Random pixels, the paper's protocol 1");
        assertThat(report.get("leftOut").toString()).contains("p-edited is in 2 files that disagree");
    }

    @Test
    void differentProtocolsAreNeitherPooledNorCompared() {
        writeParticipant(simulateTestScore("p-one", PIXEL_PROTOCOL, 50), "a.csv");
        writeParticipant(
                simulateTestScore("p-slow", PIXEL_PROTOCOL.withValue(ProtocolParameter.STIMULUS_MS, 900), 90), "b.csv");
        writeParticipant(
                simulateTestScore("p-class", Protocol.createClassroomProtocol(Protocol.BUILT_IN_OBJECTS), 20), "c.csv");
        JsonNode report = analyseDirectory();
        assertThat(describeGroups(report))
                .containsExactly(
                        "Random pixels, the paper's protocol 1",
                        "Novel objects, five-minute classroom version 1",
                        "Random pixels, custom protocol (the paper's protocol, but stimulus_ms 900) 1");
        assertThat(report.get("comparisons")).isEmpty();
    }
}
