package capacitylab.analysis.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import capacitylab.Fixtures;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.io.csv.ExportTable;
import capacitylab.network.Layer;
import capacitylab.network.NetworkDefinition;
import capacitylab.platform.AppDirectories;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.ReferenceRdms;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.StimulusSet;
import capacitylab.settings.Settings;
import capacitylab.task.TaskMonitor;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SeedComparisonTest {
    @TempDir
    static Path directory;

    private static RsaConfig config;
    private static List<Path> reluRuns;
    private static List<Path> sigmoidRuns;

    /// Trains the networks, and simulates twelve subjects who agree so closely that a test over subjects alone
    /// would find any two networks different.
    @BeforeAll
    static void trainNetworks() {
        StimulusSet stimuli = StimulusSet.createBuiltIn();
        Rdm categoryRdm = stimuli.createCategoryModel().subjects().getFirst();
        var random = new Random(1);
        List<Rdm> subjects = IntStream.range(0, 12)
                .mapToObj(subject -> Rdm.createFromCells(
                        "simulated " + subject,
                        stimuli.getStimulusCount(),
                        (row, column) -> categoryRdm.getValue(row, column) + 0.1 * random.nextGaussian(),
                        List.of()))
                .toList();
        config = new RsaConfig(
                stimuli,
                new ReferenceRdms("simulated", true, subjects),
                DistanceMetric.CORRELATION,
                CorrelationMethod.PEARSON,
                0);
        Experiment experiment =
                Fixtures.createTinyExperiment().withAssignment("sigma=0").withAssignment("seed=1,2");
        reluRuns = trainRuns(experiment, "relu");
        sigmoidRuns = trainRuns(experiment.withAssignment("activation=sigmoid"), "sigmoid");
    }

    @Test
    void seedsOfOneConfigurationAreNotMarkedSignificant() {
        LayerwiseRsaResult rsaResult = compareNetworks(reluRuns.get(0), reluRuns.get(1));
        assertThat(rsaResult.tests().results()).isEmpty();
        assertThat(rsaResult.tests().description()).contains("instances only", "variation between seeds");
        assertThat(rsaResult.networkScores().get(0).name()).endsWith("seed 1");
        assertThat(rsaResult.networkScores().get(1).name()).endsWith("seed 2");
    }

    @Test
    void singleNetworksAreComparedAsInstances() {
        LayerwiseRsaResult rsaResult = compareNetworks(reluRuns.getFirst(), sigmoidRuns.getFirst());
        assertThat(rsaResult.tests().results())
                .extracting(LayerSignificanceTests.Result::scope)
                .containsOnly(LayerSignificanceTests.Scope.INSTANCES);
        assertThat(rsaResult.tests().description())
                .contains("these two network instances only")
                .doesNotContain("*");
        assertThat(rsaResult.networkScores().get(0).name()).contains("ReLU");
        assertThat(rsaResult.networkScores().get(1).name()).containsIgnoringCase("sigmoid");
    }

    @Test
    void directoriesOfSeedsAreComparedAsConfigurations() {
        LayerwiseRsaResult rsaResult = compareNetworks(directory.resolve("relu"), directory.resolve("sigmoid"));
        assertThat(rsaResult.tests().results())
                .extracting(LayerSignificanceTests.Result::scope)
                .containsOnly(LayerSignificanceTests.Scope.CONFIGURATIONS);
        assertThat(rsaResult.tests().description()).contains("over seeds and subjects");
        assertThat(rsaResult.networkScores())
                .allMatch(layerScores -> layerScores.name().endsWith(", 2 seeds"));
    }

    @Test
    void networksWithEqualNamesHaveDistinctRowKeys() {
        NetworkDefinition editedNetwork = Fixtures.TINY_NETWORK.withNameAndLayers(
                "tiny",
                List.of(
                        new Layer.AveragePool(4, 4),
                        new Layer.Conv(4, 3, 1),
                        new Layer.MaxPool(2, 2),
                        new Layer.Dense(8)));
        Path editedRun = trainRuns(
                        Fixtures.createTinyExperiment()
                                .withAssignment("sigma=0")
                                .withSetting(Settings.NETWORK, editedNetwork),
                        "edited")
                .getFirst();
        for (Path second : List.of(editedRun, reluRuns.getFirst())) {
            ExportTable table = RsaTableBuilder.createTable(compareNetworks(reluRuns.getFirst(), second));
            assertThat(table.rows().stream().map(row -> List.of(row.get(0), row.get(1), row.get(4))))
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void eachPairOfSelectedNetworksHasItsOwnScope() {
        LayerwiseRsaResult rsaResult =
                compareNetworks(directory.resolve("relu"), directory.resolve("sigmoid"), sigmoidRuns.getFirst());
        assertThat(rsaResult.tests().results())
                .extracting(test ->
                        test.first().networkIndex() + "-" + test.second().networkIndex() + " " + test.scope().keyword)
                .containsOnly("0-1 configurations", "0-2 instances");
    }

    private static List<Path> trainRuns(Experiment experiment, String name) {
        var experimentDirectory = new ExperimentDirectory(directory.resolve(name));
        return Fixtures.trainExperiment(experiment, experimentDirectory.path()).stream()
                .map(run -> experimentDirectory
                        .getRunDirectory(run.record().computeId())
                        .path())
                .toList();
    }

    private static LayerwiseRsaResult compareNetworks(Path... paths) {
        var loader = new ModelLoader(new DataSetRepository(new AppDirectories(directory)));
        return LayerwiseRsaAnalysis.runAnalysis(
                config,
                NetworkSelection.loadNetworks(List.of(paths), loader, path -> fail("Not a run: " + path)),
                TaskMonitor.createSilent());
    }
}
