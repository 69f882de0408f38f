package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.data.DataSet;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.platform.JvmCommandBuilder;
import capacitylab.training.TrainingControl;
import capacitylab.training.TrainingRun;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs a study in real processes that are killed or share its directory. `capacitylab.killCount` sets the number of
/// kills.
@Tag("slow")
public class MultiProcessTest {
    private static final int KILL_COUNT = Integer.getInteger("capacitylab.killCount", 3);

    @TempDir
    static Path tempDirectory;

    private static Path studyFile;
    private final List<Process> startedProcesses = new ArrayList<>();

    @BeforeAll
    static void trainReferenceStudy() throws IOException {
        Experiment study = Fixtures.createTinyStudy(StudyType.PERTURBED)
                .withData(Fixtures.writePhotoDataSet(tempDirectory.resolve("photos"))
                        .toString())
                .withAssignments(List.of(
                        "imagesPerClass=8",
                        "batch=4",
                        "epochs=40",
                        "learningRate=0.01",
                        "seed=1,2,3",
                        "condition=natural,random-pixels"));
        studyFile = tempDirectory.resolve("study.json");
        JsonFiles.write(studyFile, study);
        TrainingSubprocess.trainStudy(study, tempDirectory, "reference/uninterrupted", (_, _) -> {});
    }

    @AfterEach
    void killProcesses() {
        startedProcesses.forEach(Process::destroyForcibly);
    }

    @Test
    void resumeAfterKillMatchesUninterruptedRun() throws Exception {
        long byteCount = countMetricsBytes("reference/uninterrupted");
        var random = new Random(1);
        for (long killOffset :
                random.longs(KILL_COUNT, 1, byteCount / 2).sorted().toArray()) {
            Process process = startProcess(createRunCommand().redirectError(ProcessBuilder.Redirect.DISCARD));
            // The JVM prints its warning about the incubator module before the heading.
            assertThat(process.inputReader()
                            .lines()
                            .dropWhile(line -> line.startsWith("WARNING: Using incubator"))
                            .findFirst()
                            .orElseThrow())
                    .startsWith("6 runs");
            Fixtures.waitUntil(() -> countMetricsBytes("killed") >= killOffset);
            Thread.sleep(random.nextInt(10));
            assertThat(process.destroyForcibly().waitFor()).isNotZero();
        }
        assertThat(startProcess(createRunCommand().redirectOutput(ProcessBuilder.Redirect.DISCARD))
                        .waitFor())
                .isZero();
        assertThat(Fixtures.readRunDigests(tempDirectory.resolve("killed")))
                .hasSize(6)
                .isEqualTo(Fixtures.readRunDigests(tempDirectory.resolve("reference/uninterrupted")));
        assertThat(FileUtils.listFiles(tempDirectory.resolve("killed").toFile(), new String[] {"part"}, true))
                .isEmpty();
    }

    @Test
    void concurrentProcessesTrainEachRunOnce() throws Exception {
        var builder = new ProcessBuilder(JvmCommandBuilder.buildCommand(
                        TrainingSubprocess.class.getName(), List.of(), List.of(tempDirectory.toString())))
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        List<Process> processes = List.of(startProcess(builder), startProcess(builder));
        var trainedRunIds = new ArrayList<String>();
        for (Process process : processes) {
            trainedRunIds.add(process.inputReader().readLine());
        }
        assertThat(new ExperimentSnapshotReader(new ExperimentDirectory(tempDirectory.resolve("shared")))
                        .readSnapshot()
                        .formatSummary())
                .isEqualTo("0 of 6 runs done; 2 running");
        for (Process process : processes) {
            process.getOutputStream().close();
        }
        for (Process process : processes) {
            trainedRunIds.addAll(process.inputReader().readAllLines());
            assertThat(process.waitFor()).isZero();
        }
        assertThat(trainedRunIds).hasSize(6).doesNotHaveDuplicates();
        assertThat(Fixtures.readRunDigests(tempDirectory.resolve("shared")))
                .isEqualTo(Fixtures.readRunDigests(tempDirectory.resolve("reference/uninterrupted")));
    }

    /// Prints the ID of each run that it starts, and blocks in the first run until its standard input is closed.
    public static final class TrainingSubprocess {
        public static void main(String[] arguments) {
            Path tempDirectory = Path.of(arguments[0]);
            var startedRuns = new HashSet<TrainingRun>();
            trainStudy(
                    Experiment.load(tempDirectory.resolve("study.json").toString()),
                    tempDirectory,
                    "shared",
                    (run, _) -> {
                        if (startedRuns.add(run)) {
                            System.out.println(run.getResult().record().computeId());
                            Uncheck.get(System.in::readAllBytes);
                        }
                    });
        }

        public static void trainStudy(
                Experiment study, Path tempDirectory, String directoryName, ExperimentRunner.Listener listener) {
            DataSet data =
                    new DataSetRepository(new AppDirectories(tempDirectory.resolve("home"))).openDataSet(study.data());
            new ExperimentRunner(EngineBackend.createCpuBackend(), new TrainingControl(), listener)
                    .runExperiment(study, data, new ExperimentDirectory(tempDirectory.resolve(directoryName)));
        }
    }

    private ProcessBuilder createRunCommand() {
        return Fixtures.createCliProcess(
                tempDirectory,
                List.of("-Dcapacitylab.checkpointMillis=5"),
                "run",
                studyFile.toString(),
                "--engine",
                "cpu",
                "--out",
                tempDirectory.resolve("killed").toString());
    }

    private Process startProcess(ProcessBuilder builder) throws IOException {
        startedProcesses.add(builder.start());
        return startedProcesses.getLast();
    }

    private long countMetricsBytes(String directoryName) {
        return Stream.ofNullable(
                        tempDirectory.resolve(directoryName + "/runs").toFile().listFiles())
                .flatMap(Stream::of)
                .mapToLong(run -> new File(run, "metrics.jsonl").length())
                .sum();
    }
}
