package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.analysis.replication.ReplicationReport;
import capacitylab.analysis.results.ResultAggregator;
import capacitylab.data.ClassSelection;
import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.experiment.execution.ResourceEstimate;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.io.json.JsonFiles;
import capacitylab.run.RunRecord;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassSelectionTest {
    private static final DataSet DATA = new SyntheticDataSet();
    private static final String FIRST_CLASS = DATA.getClassNames().get(2);
    private static final String SECOND_CLASS = DATA.getClassNames().get(7);
    private static final String TWO_CLASSES = SECOND_CLASS + "+" + FIRST_CLASS;

    private final Experiment experiment = Fixtures.createTinyExperiment();

    private static byte[] readImage(DataSet data, int index) {
        byte[] pixels = new byte[data.getImageShape().getElementCount()];
        data.copyImage(DataSplit.TRAINING, index, pixels, 0);
        return pixels;
    }

    private static int findFirstImage(DataSet data, int label) {
        int[] labels = data.getLabels(DataSplit.TRAINING);
        return IntStream.range(0, labels.length)
                .filter(index -> labels[index] == label)
                .findFirst()
                .orElseThrow();
    }

    @Test
    void letterCaseAndOrderGiveTheSameRun() {
        assertThat(experiment.withAssignment("classes=cat+dog, DOG + Cat+cat").expandRuns())
                .map(run -> run.get(Settings.CLASSES).toString())
                .containsExactly("cat+dog");
    }

    @Test
    void allIsTheDefault() {
        assertThat(experiment.withAssignment("classes=All").expandRuns()).isEqualTo(experiment.expandRuns());
    }

    @Test
    void experimentFileSweepsSelections() {
        var json = JsonFiles.MAPPER.readTree("""
                {"settings": {"classes": ["all", "dog+cat"], "sigma": 0, "condition": "natural"}}""");
        assertThat(Experiment.parse(json, Path.of("classes.json")).expandRuns())
                .map(run -> run.get(Settings.CLASSES).names())
                .containsExactly(List.of(), List.of("cat", "dog"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"cat", "cat,dog", "cat+CAT", "cat+dog+"})
    void fewerThanTwoNamesOrABlankNameIsRejected(String text) {
        assertThatThrownBy(() -> experiment.withAssignment("classes=" + text).expandRuns())
                .hasMessageContaining("classes must be all, or two or more class names joined by +");
    }

    @Test
    void unknownNameIsRejectedBeforeTraining() {
        assertThatThrownBy(() -> ResourceEstimate.compute(
                        experiment.withAssignment("classes=unicorn+" + FIRST_CLASS), ExperimentDataSets.of(DATA)))
                .hasMessageContaining(
                        "has no class 'unicorn'. Its classes are " + String.join(", ", DATA.getClassNames()));
    }

    @Test
    void selectedImagesAreRelabelledInTheOrderOfTheDataSet() {
        DataSet filteredData = ClassSelection.parse(TWO_CLASSES).applyTo(DATA);
        assertThat(filteredData.getClassNames()).containsExactly(FIRST_CLASS, SECOND_CLASS);
        assertThat(readImage(filteredData, findFirstImage(filteredData, 1)))
                .isEqualTo(readImage(DATA, findFirstImage(DATA, 7)));
    }

    @Test
    void trainedRunRestoresItsSubsetFromTheWholeDataSet(@TempDir Path directory) {
        RunRecord record = Fixtures.trainExperiment(experiment.withAssignment("classes=" + TWO_CLASSES), directory)
                .getFirst()
                .record();
        assertThat(record.data().names()).containsExactly(FIRST_CLASS, SECOND_CLASS);
        assertThat(DataSubset.restoreSubset(DATA, record.settings().getImagesPerClass(), record.data())
                        .getIdentity())
                .isEqualTo(record.data());
    }

    @Test
    void sweptSelectionsHaveTheirOwnSeriesAndClassCounts() {
        ExperimentSnapshot snapshot = createMixedSnapshot();
        assertThat(new ResultAggregator(snapshot).aggregateBySigma())
                .map(series -> snapshot.getClassCount(series.settings()))
                .containsExactly(2, 10);
    }

    @Test
    void differentChanceLevelsGetNoVerdicts() {
        assertThat(ReplicationReport.hasVerdicts(createMixedSnapshot().withFigureOption(Settings.PUBLISHED, true)))
                .isFalse();
    }

    private ExperimentSnapshot createMixedSnapshot() {
        return FakeRunResults.createSnapshot(
                experiment.withAssignment("classes=cat+dog,all"),
                run -> Optional.of(FakeRunResults.createResult(run, 0.5)));
    }
}
