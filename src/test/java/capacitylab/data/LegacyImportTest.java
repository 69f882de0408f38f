package capacitylab.data;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentProvenance;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.experiment.execution.ExperimentRunner;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.platform.AppDirectories;
import capacitylab.training.TrainingControl;
import capacitylab.training.TrainingRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests that stored runs keep the images that the first release imported. The expected hashes are those that it
/// stored for these directories, and must never be regenerated.
class LegacyImportTest {
    private static final String DUPLICATE_SHA256 = "14be8a88437cdf829309d3ff1b65b6c691a83fa55930b93e5732b95647747f1f";
    private static final Path RESOURCES = Path.of("src/test/resources");

    @TempDir
    Path directory;

    /// Writes one image per class that every release reads correctly, and `extraImage` unless it is empty.
    private static Path writeDataSet(Path root, String trainingName, String testName, String extraImage)
            throws IOException {
        int colour = 0;
        for (String split : List.of(trainingName, testName)) {
            for (String className : List.of("cat", "dog")) {
                Fixtures.writeSolidImage(root.resolve(split + "/" + className + "/0.png"), colour++);
            }
        }
        Path extraImagePath = root.resolve(testName + "/cat/extra.png");
        if (extraImage.equals("duplicate")) {
            Fixtures.writeSolidImage(extraImagePath, 0);
        } else if (!extraImage.isEmpty()) {
            Files.copy(RESOURCES.resolve(extraImage), extraImagePath);
        }
        return root;
    }

    private DataSet openDataSet(Path source) {
        return new DataSetRepository(new AppDirectories(directory.resolve("home"))).openDataSet(source.toString());
    }

    @ParameterizedTest
    @CsvSource({
        "train, test, duplicate, " + DUPLICATE_SHA256,
        "train, test, gif/offset.gif, 4540694b0b82d7fb68964dcfb5b8ab0ef765480d0cca46edbe75a9e8edd16dc7",
        "train, test, sample-types/grey-uint16-0-4095.tif, 160122e6444b2171463809ebcdc6974a51c53cadb696a0dfd4d8a474b1f96055",
        "training_set, test_set, '', ab08a310859fba74628b732a21f214a6eff0d72591198b119afd9fcb31e0813b"
    })
    void storedRunRestoresItsOriginalImages(String trainingName, String testName, String extraImage, String sha256)
            throws IOException {
        DataSet data = openDataSet(writeDataSet(directory.resolve("set"), trainingName, testName, extraImage));
        assertThat(new DataSubset(data, 1).getIdentity().sha256()).isNotEqualTo(sha256);
        DataSubset restored = DataSubset.restoreSubset(data, 1, new DataSubset.Identity("set", 2, sha256, List.of()));
        assertThat(restored.getIdentity().sha256()).isEqualTo(sha256);
        assertThat(restored.getWarnings().getFirst()).contains("earlier release");
    }

    @ParameterizedTest
    @CsvSource({
        "sample-types/grey-uint16-full.tif, dc59675aecb22f09e8c4f256681935779204186eccd65b1d987b1b362858e0e1",
        "sample-types/grey-float32-0-1.tif, dc59675aecb22f09e8c4f256681935779204186eccd65b1d987b1b362858e0e1"
    })
    void directoryThatWasReadCorrectlyKeepsItsHash(String extraImage, String sha256) throws IOException {
        DataSet data = openDataSet(writeDataSet(directory.resolve("set"), "train", "test", extraImage));
        assertThat(new DataSubset(data, 1).getIdentity().sha256()).isEqualTo(sha256);
    }

    @Test
    void onlyStoredExperimentKeepsDuplicateImage() throws IOException {
        DataSet data = openDataSet(writeDataSet(directory.resolve("set"), "train", "test", "duplicate"));
        Experiment experiment = Fixtures.createTinyExperiment()
                .withAssignment("imagesPerClass=1")
                .withAssignment("epochs=1");
        var storedDirectory = new ExperimentDirectory(directory.resolve("stored"));
        storedDirectory.create(
                experiment.withProvenance(new ExperimentProvenance("0.1.0", 2, List.of(DUPLICATE_SHA256))));
        var newDirectory = new ExperimentDirectory(directory.resolve("new"));
        var warnings = new ArrayList<String>();
        var runner = new ExperimentRunner(
                EngineBackend.createCpuBackend(), new TrainingControl(), new ExperimentRunner.Listener() {
                    @Override
                    public void onRunChanged(TrainingRun run, ExperimentProgress progress) {}

                    @Override
                    public void onMessage(String message) {
                        warnings.add(message);
                    }
                });
        runner.runExperiment(experiment, data, storedDirectory);
        runner.runExperiment(experiment, data, newDirectory);
        assertThat(List.of(storedDirectory, newDirectory))
                .map(experimentDirectory -> experimentDirectory
                        .readResults()
                        .getFirst()
                        .metricsRecords()
                        .getLast()
                        .test()
                        .orElseThrow()
                        .images())
                .map(Number::intValue)
                .containsExactly(3, 2);
        assertThat(warnings)
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("earlier release"),
                        warning -> assertThat(warning).endsWith("duplicate training images: 1"));
    }

    @Test
    void storedDietStillRepeatsItsImages() throws IOException {
        String sha256 = "fd4786d7370645e9f051e2ba54d2d34d6316b4bf53a287ef6f49c85c3e5d22f1";
        writeDataSet(directory.resolve("set"), "train", "test", "");
        DataSet data = openDataSet(Files.writeString(directory.resolve("diet.json"), """
                {"data": "set", "categories": [
                  {"name": "cat", "classes": ["cat"], "images": 5}, {"name": "dog", "classes": ["dog"], "images": 5}]}
                """));
        assertThat(DataSubset.restoreSubset(data, 5, new DataSubset.Identity("diet", 2, sha256, List.of()))
                        .getIdentity()
                        .sha256())
                .isEqualTo(sha256);
    }
}
