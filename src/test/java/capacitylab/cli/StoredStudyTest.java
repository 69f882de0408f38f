package capacitylab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests a finished study stored in format 1, without checksums. Its second run diverged but was stored as finished.
/// Never regenerate the fixture.
class StoredStudyTest {
    private static final Path FIXTURE = Path.of("src/test/resources/format-1-finished");

    @TempDir
    Path homeDirectory;

    private Path studyDirectory;
    private List<String> storedRows;
    private Path stableRunDirectory;

    @BeforeEach
    void copyFixture() throws IOException {
        studyDirectory = homeDirectory.resolve("study");
        PathUtils.copyDirectory(FIXTURE, studyDirectory);
        storedRows = Files.readAllLines(FIXTURE.resolve("results.csv"));
        stableRunDirectory =
                studyDirectory.resolve("runs").resolve(storedRows.get(1).substring(0, 16));
    }

    private CommandResult resumeStudy(String option) {
        return CommandResult.executeCommand(
                homeDirectory,
                "run",
                studyDirectory.resolve("experiment.json"),
                "--out",
                studyDirectory,
                "--engine=cpu",
                option);
    }

    @Test
    void resumeKeepsStoredResultsAndMarksDivergence() throws IOException {
        CommandResult result = resumeStudy("--set=replaced=0,0.1,0.2");
        assertThat(result.exitCode()).isZero();
        assertThat(result.stderr()).startsWith("2 runs on Built-in objects").containsPattern("\\R10 classes: \\w+");
        assertThat(result.stdout()).contains("2 of 2 runs done; 1 diverged", "claims are not tested");
        List<String> rows = Files.readAllLines(studyDirectory.resolve("results.csv"));
        assertThat(rows.get(0)).startsWith(storedRows.get(0));
        assertThat(rows.get(1)).startsWith(storedRows.get(1));
        assertThat(rows.get(2)).contains(",diverged,,,,,");
    }

    @Test
    void truncatedMetricsAreReportedAndRetrainedOnRequest() throws IOException {
        Path metrics = stableRunDirectory.resolve("metrics.jsonl");
        Files.write(metrics, Files.readAllLines(metrics).subList(0, 5));
        CommandResult report = CommandResult.executeCommand(homeDirectory, "report", studyDirectory);
        assertThat(report.exitCode()).isNotZero();
        assertThat(report.stderr())
                .contains(metrics + " is damaged: it ends at step 5 of 20", "excludes 1 unreadable run");

        assertThat(resumeStudy("--retrain-damaged").exitCode()).isZero();
        assertThat(Files.readAllLines(metrics)).hasSize(20);
    }

    @Test
    void exportRejectsWeightsWithNaN() throws IOException {
        Path export = homeDirectory.resolve("model.safetensors");
        assertThat(CommandResult.executeCommand(homeDirectory, "export", stableRunDirectory, "--out", export)
                        .exitCode())
                .isZero();

        Path weights = stableRunDirectory.resolve("weights.safetensors");
        byte[] bytes = Files.readAllBytes(weights);
        Arrays.fill(bytes, bytes.length - 64, bytes.length, (byte) 0xFF);
        Files.write(weights, bytes);
        assertThat(CommandResult.executeCommand(homeDirectory, "export", stableRunDirectory, "--out", export)
                        .stderr())
                .contains(weights + " is damaged");
    }
}
