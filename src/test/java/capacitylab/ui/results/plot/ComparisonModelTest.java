package capacitylab.ui.results.plot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.FakeRunTables;
import capacitylab.analysis.query.GroupComparison;
import capacitylab.analysis.query.RunTable;
import capacitylab.network.Activation;
import capacitylab.settings.Settings;
import capacitylab.ui.results.plot.ComparisonModel.Remedy;
import capacitylab.ui.state.ModelTest;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ComparisonModelTest extends ModelTest {
    private static final Column SIGMA = Columns.getForSetting(Settings.SIGMA);

    private final ObjectProperty<List<RunTable.Row>> rows = new SimpleObjectProperty<>(createRows("sigma=0,0.5,1"));
    private ComparisonModel model;

    /// Returns runs in which ReLU is better than the sigmoid by 0.1 + 0.2 σ.
    private static List<RunTable.Row> createRows(String sigmas) {
        return FakeRunTables.createRows(FakeRunTables.createResults(
                FakeRunTables.createExperiment("activation=relu,sigmoid", sigmas, "seed=1,2,3"),
                run -> 0.4
                        + 0.01 * run.getSeed()
                        + (run.get(Settings.ACTIVATION) == Activation.RELU ? 0.1 + 0.2 * run.getSigma() : 0)));
    }

    @BeforeEach
    void createModel() {
        model = new ComparisonModel(rows, inputStore, notifications);
        applyChange(() -> model.active.set(true));
    }

    @Test
    void otherVaryingSettingIsOfferedWithItsValues() {
        assertThat(model.state.get().by()).contains(Columns.getForSetting(Settings.ACTIVATION));
        assertThat(model.state.get().comparison().message()).contains("also differ in: Noise σ.");
        assertThat(model.state.get().mixedColumns()).singleElement().satisfies(mixed -> {
            assertThat(mixed.needsRemedy()).isTrue();
            assertThat(mixed.values()).extracting("text").containsExactly("0", "0.5", "1");
        });
    }

    @Test
    void selectedValueRestrictsTheGroups() {
        selectLargestSigma();

        assertThat(getComparison().tests().getFirst().difference().value()).isCloseTo(0.3, within(1e-9));
        assertThat(model.state.get().describeScope()).isEqualTo("Only: Noise σ = 1.");
    }

    @Test
    void averagingUsesEveryRun() {
        applyChange(model::averageOverRemainingSettings);

        assertThat(getComparison().groups()).extracting("runCount").containsExactly(9, 9);
        assertThat(getComparison().tests().getFirst().difference().value()).isCloseTo(0.2, within(1e-9));
    }

    @Test
    void averageOverUnequalValuesIsNoted() {
        applyChange(model::averageOverRemainingSettings);
        assertThat(model.state.get().describeScope()).isEqualTo("Averaged over: noise σ.");

        applyChange(() -> rows.set(rows.get().stream()
                .map(row -> row.getRun().getSummary())
                .filter(run -> run.getSettings().getSigma() < 1
                        || run.getSettings().get(Settings.ACTIVATION) == Activation.RELU)
                .collect(Collectors.collectingAndThen(Collectors.toList(), FakeRunTables::createRows))));

        assertThat(model.state.get().describeScope()).contains("The groups do not have the same values of noise σ");
    }

    @Test
    void selectedValueThatNoRunHasMustBeChosenAgain() {
        selectLargestSigma();

        applyChange(() -> rows.set(createRows("sigma=0,0.5")));

        assertThat(model.state.get().comparison().value()).isEmpty();
        assertThat(model.state.get().mixedColumns().getFirst().remedy()).isEmpty();
    }

    @Test
    void copiedTableHasTabsAndNoFormulaPrefix() {
        applyChange(() -> model.groupBy.set(Optional.of(SIGMA)));
        applyChange(model::averageOverRemainingSettings);

        assertThat(ComparisonTables.createTestTable(getComparison()).formatTabSeparated())
                .startsWith("First\tSecond\tDifference\t")
                .contains("\n0\t0.5\t−5.0\t");
    }

    private void selectLargestSigma() {
        var remedy =
                new Remedy.SelectValue(RunTable.listValues(rows.get(), SIGMA).getLast());
        applyChange(() -> model.remedies.put(SIGMA, remedy));
    }

    private GroupComparison getComparison() {
        return model.state.get().comparison().value().orElseThrow();
    }

    private void applyChange(Runnable change) {
        ComparisonModel.State previousState = model.state.get();
        change.run();
        waitUntil(() -> !model.state.get().equals(previousState));
    }
}
