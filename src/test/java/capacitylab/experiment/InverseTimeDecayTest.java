package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.analysis.replication.MethodsTextGenerator;
import capacitylab.analysis.results.ResultAggregator;
import capacitylab.analysis.results.ResultTables;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.io.csv.ExportTable;
import capacitylab.settings.RunGrouping;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class InverseTimeDecayTest {
    private final Experiment experiment = Experiment.load("classroom").withAssignment("condition=natural");

    @Test
    void sweptValuesAreGroupedLabelledAndExportedSeparately() {
        ExperimentSnapshot snapshot = FakeRunResults.createSnapshot(
                experiment.withAssignment("inverseTimeDecay=0,0.0001"),
                run -> Optional.of(FakeRunResults.createResult(run, 0.5)));
        assertThat(new ResultAggregator(snapshot).aggregateBySigma())
                .map(series -> RunGrouping.describeSettings(
                        series.settings(), RunGrouping.findPanelSettings(snapshot.listPlannedRuns())))
                .containsExactly("No noise, ×0.95 an epoch", "No noise, ×0.95 an epoch, ÷(1 + 0.0001 × step)");
        ExportTable table = ResultTables.buildRunTable(snapshot.listResults());
        assertThat(table.rows())
                .map(row -> row.get(table.columns().indexOf("inverse_time_decay")))
                .containsExactlyInAnyOrder(0.0, 0.0, 0.0001, 0.0001);
        assertThat(MethodsTextGenerator.generateText(snapshot))
                .contains("every 40 steps and divided by 1 + d × step, with d = 0 or 0.0001.");
    }

    @Test
    void negativeValueIsRejected() {
        assertThatThrownBy(
                        () -> experiment.withAssignment("inverseTimeDecay=-1").expandRuns())
                .hasMessageContaining("inverseTimeDecay must be from 0");
    }
}
