package capacitylab.cli;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.data.cifar.FakeCifar;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.select.BackendSelector;
import capacitylab.experiment.StudyType;
import capacitylab.io.json.JsonFiles;
import capacitylab.model.TrainedModel;
import capacitylab.platform.AppDirectories;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CommandLineTest {
    @TempDir
    Path directory;

    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int executeCommand(DataSetRepository repository, String... arguments) {
        return Main.createCommandLine(repository, new BackendSelector(repository.directories()))
                .setOut(new PrintWriter(out, true))
                .setErr(new PrintWriter(err, true))
                .execute(arguments);
    }

    private int executeCommand(String... arguments) {
        return executeCommand(new DataSetRepository(new AppDirectories(directory)), arguments);
    }

    private List<Map<String, String>> readResults() {
        return ClassroomEffect.readResults(directory.resolve("out"));
    }

    @Tag("slow")
    @Test
    void noisePreventsMemorisationOnCifar() {
        ClassroomEffect.runClassroom(Fixtures.assumeRealCifar().toString(), directory, directory.resolve("out"));
        ClassroomEffect.assertNoisePreventsMemorisation(directory.resolve("out"));
        assertThat(readResults()).extracting(row -> row.get("data")).containsOnly("CIFAR-10");
    }

    @Test
    void downloadedDataTrainsOnReferenceEngine() throws IOException {
        try (var fakeCifar = new FakeCifar()) {
            DataSetRepository repository = fakeCifar.createRepository(directory);
            assertThat(executeCommand(repository, "data", "download")).isZero();
            assertThat(executeCommand(
                            repository,
                            "run",
                            "classroom",
                            "--data",
                            "cifar10",
                            "--engine",
                            "dl4j",
                            "--out",
                            directory + "/out",
                            "--set",
                            "imagesPerClass=2",
                            "--set",
                            "epochs=2",
                            "--set",
                            "condition=natural",
                            "--set",
                            "sigma=0,0.1,0.2,0.3"))
                    .isZero();
        }
        assertThat(readResults())
                .hasSize(4)
                .allSatisfy(
                        row -> assertThat(row).containsEntry("engine", "dl4j").containsEntry("status", "finished"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            run classroom                             | --out
            run lecture --out OUT                     | neither a file nor one of the presets
            run classroom --out OUT --data cifar10    | data download
            run classroom --out OUT --data nowhere    | no such file or directory
            run classroom --out OUT --engine tpu      | engine must be one of
            run classroom --out OUT --set sigma=-1    | sigma must be from 0
            run classroom --out pom.xml               | pom.xml already exists
            run classroom --out OUT --slurm --tasks 0 | --tasks must be from 1 to 1000
            run classroom --out OUT --set classes=x+y | has no class 'x'
            human simulate --input-noise 6            | input noise must be from 0 to 5
            human network FILE --input-noise 1 --match-input-noise | Remove one of them
            bench classroom --set sigma=0,0.1         | one value
            run classroom --out OUT --engine cpu --set network=resnet-50 --set batch=4096 | Use a smaller batch
            """)
    void errorPrintsOneLineAndExitsNonZero(String command, String expectedMessage) {
        assertThat(executeCommand(command.replace("OUT", directory + "/out").split(" ")))
                .isNotZero();
        assertThat(err.toString().lines()).singleElement().asString().contains(expectedMessage);
        assertThat(out.toString()).isEmpty();
    }

    @Test
    void benchPrintsOnlyJson() {
        assertThat(executeCommand(
                        "bench",
                        "classroom",
                        "--batch",
                        "6",
                        "--seconds",
                        "0",
                        "--set",
                        "activation=sigmoid",
                        "--json"))
                .isZero();
        JsonNode report = JsonFiles.MAPPER.readTree(out.toString());
        assertThat(report.get("imagesPerSecond").asDouble()).isPositive();
        assertThat(report.get("batch").asInt()).isEqualTo(6);
    }

    @Tag("slow")
    @Test
    void doctorReportsEngineAndDataStatus() {
        assertThat(executeCommand("doctor")).isZero();
        assertThat(out.toString())
                .containsPattern("cpu +works")
                .containsPattern("dl4j +works")
                .contains("data download");
    }

    @Test
    void imageDirectoryWorksFromInspectionToExport() throws IOException {
        for (int i = 0; i < 10; i++) {
            Fixtures.writeSolidImage(directory.resolve("pets/" + (i < 6 ? "cat/" : "dog/") + i + ".png"), 0x102030 + i);
        }
        String imageDirectory = directory + "/pets";
        assertThat(executeCommand("data", "inspect", imageDirectory, "--json")).isZero();
        JsonNode report = JsonFiles.MAPPER.readTree(out.toString());
        assertThat(report.get("images").asInt()).isEqualTo(10);
        assertThat(report.get("classes")).hasToString("{\"cat\":6,\"dog\":4}");
        assertThat(executeCommand("data", "preview", imageDirectory, "--index", "7", "--out", directory + "/7.png"))
                .isZero();
        assertThat(ImageIO.read(directory.resolve("7.png").toFile()).getRGB(31, 31))
                .isEqualTo(0xFF102037);
        assertThat(executeCommand(
                        "run",
                        "classroom",
                        "--data",
                        imageDirectory,
                        "--out",
                        directory + "/out",
                        "--set",
                        "imagesPerClass=3",
                        "--set",
                        "epochs=1"))
                .isZero();
        assertThat(executeCommand(
                        "export",
                        directory + "/out/runs/" + readResults().getFirst().get("run"),
                        "--out",
                        directory + "/a.safetensors"))
                .isZero();
        assertThat(TrainedModel.read(directory.resolve("a.safetensors"))
                        .record()
                        .data()
                        .names())
                .containsExactly("cat", "dog");
    }

    /// The fake Python follows the protocol of `torch_peer.py`: one line at startup, then one for each line that
    /// it reads.
    @Test
    @EnabledOnOs(OS.LINUX)
    void raceReportsMedianOfFastestPyTorchResults() throws IOException {
        Path python = Files.writeString(directory.resolve("python"), """
   #!/bin/sh
   grep -q max-pool "$2" || exit 1
   echo '{}'
   read -r line && echo '{"channels-last": 5, "nchw": 90}'
   read -r line && echo '{"channels-last": 10, "nchw": 7}'
   read -r line && echo '{"channels-last": 5, "nchw": 20}'
   """);
        assertThat(python.toFile().setExecutable(true)).isTrue();
        assertThat(executeCommand(
                        "race", "classroom", "--set", "batch=4", "--seconds", "0", "--python", python.toString()))
                .isZero();
        assertThat(out.toString()).containsPattern("classroom +4 +0.5 relu +none +[0-9.]+ +20.0 nchw");
    }

    @Test
    void rsaComparePrintsOnlyJson() {
        assertThat(executeCommand(
                        "rsa",
                        "compare",
                        "src/test/resources/rdms/squares.npy",
                        "src/test/resources/rdms/sessions-73.mat",
                        "--json"))
                .isZero();
        JsonNode report = JsonFiles.MAPPER.readTree(out.toString());
        assertThat(report.at("/models/0/subjects").toString()).isEqualTo("[1.0,-1.0]");
        assertThat(report.at("/noiseCeiling/lower").asDouble()).isEqualTo(-1);
    }

    @Nested
    class HumanAnalysisWithJson {
        private static Path outputDirectory;
        private static CommandResult result;

        @BeforeAll
        static void analyseParticipant(@TempDir Path root) {
            outputDirectory = root;
            result = CommandResult.executeCommand(
                    root, "human", "analyse", "src/test/resources/participant-format-1.csv", "--json", "--out", root);
            assertThat(result.exitCode()).as(result.stderr()).isZero();
        }

        @Test
        void printsOnlyJson() {
            assertThat(JsonFiles.MAPPER
                            .readTree(result.stdout())
                            .at("/groups/0/test/mean")
                            .asDouble())
                    .isEqualTo(0.55);
        }

        @Test
        void writesFigure() {
            assertThat(outputDirectory.resolve("accuracy.png")).isNotEmptyFile();
        }
    }

    @Nested
    class FinishedNoiseSweep {
        private static Path studyDirectory;

        @BeforeAll
        static void runStudy(@TempDir Path root) {
            studyDirectory = root.resolve("out");
            JsonFiles.write(
                    root.resolve("study.json"),
                    Fixtures.createTinyStudy(StudyType.NOISE_SWEEP).withAssignment("sigma=0,0.5"));
            CommandResult result =
                    CommandResult.executeCommand(root, "run", root.resolve("study.json"), "--out", studyDirectory);
            assertThat(result.exitCode()).as(result.stderr()).isZero();
        }

        @Test
        void rerunningFigureReproducesResults() {
            assertThat(executeCommand("run", studyDirectory + "/figure.png", "--out", directory + "/again"))
                    .isZero();
            assertThat(directory.resolve("again/figure.csv"))
                    .hasSameTextualContentAs(studyDirectory.resolve("figure.csv"));
        }

        @Test
        void rsaNetworksWritesNoiseSummary() throws IOException {
            assertThat(executeCommand("rsa", "networks", studyDirectory.toString(), "--out", directory + "/joint"))
                    .isZero();
            assertThat(Files.readString(directory.resolve("joint/similarity.csv")))
                    .contains("Memorisation", "Generalisation", "Robustness", "Similarity to the model");
        }
    }
}
