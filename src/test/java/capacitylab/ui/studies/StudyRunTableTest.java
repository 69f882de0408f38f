package capacitylab.ui.studies;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.settings.Settings;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StudyRunTableTest {
    /// Three conditions at three values of σ.
    private static final StudyRunTable TABLE = StudyRunTable.fromSnapshot(
            ExperimentSnapshot.createEmpty(Experiment.load("classroom").withAssignment("sigma=10,0.5,2")));

    @Test
    void onlyVaryingSettingsHaveColumns() {
        assertThat(TABLE.columns())
                .extracting(Column::getKey)
                .containsExactly("condition", "sigma", "seed", "train_accuracy", "test_accuracy", "status");
    }

    @Test
    void numbersSortByValue() {
        assertThat(TABLE.entries().stream()
                        .map(entry -> StudyRunTable.getCell(entry, Columns.getForSetting(Settings.SIGMA)))
                        .distinct()
                        .sorted())
                .extracting(cell -> cell.title())
                .containsExactly("0.5", "2", "10");
    }

    @ParameterizedTest
    @CsvSource({"'', 9", "Shuffled, 3", "natural sigma > 1, 2", "0.5, 3", "0, 0", "test_accuracy>0, 0"})
    void queryMatchesEveryWord(String query, long expectedCount) {
        assertThat(TABLE.entries().stream().filter(TABLE.parseQuery(query)).count())
                .isEqualTo(expectedCount);
    }

    @Test
    void filterOfAbsentMetricIsRejected() {
        assertThatThrownBy(() -> TABLE.parseQuery("test_loss>1")).hasMessageContaining("no column test_loss");
    }
}
