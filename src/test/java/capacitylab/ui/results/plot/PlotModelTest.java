package capacitylab.ui.results.plot;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.FakeRunTables;
import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunTable;
import capacitylab.figure.plot.AxisOptions;
import capacitylab.settings.Settings;
import capacitylab.ui.state.ModelTest;
import java.awt.geom.Point2D;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PlotModelTest extends ModelTest {
    private static final Column SIGMA = Columns.getForSetting(Settings.SIGMA);
    private static final Column ACTIVATION = Columns.getForSetting(Settings.ACTIVATION);

    private final ObjectProperty<List<RunTable.Row>> rows =
            new SimpleObjectProperty<>(FakeRunTables.createRows(FakeRunTables.createResults(
                    FakeRunTables.createExperiment("activation=relu,sigmoid", "sigma=0,0.5,1", "seed=1,2"),
                    run -> 0.9 - 0.5 * run.getSigma())));
    private PlotModel model;

    @BeforeEach
    void createModel() {
        model = new PlotModel(rows, inputStore, notifications);
        applyChange(() -> model.active.set(true));
    }

    @Test
    void sweepIsPlottedWithoutAnyChoice() {
        assertThat(model.state.get().varyingSettings()).containsExactlyInAnyOrder(SIGMA, ACTIVATION);
        assertThat(getData().layout().x()).isEqualTo(SIGMA);
        assertThat(getData().layout().color()).contains(ACTIVATION);
        assertThat(model.state.get().figure().value()).isPresent();
    }

    @Test
    void columnLeavesItsPreviousChannel() {
        model.assignChannel(Optional.of(ACTIVATION), PlotQuery::withColor);

        applyChange(() -> model.assignChannel(Optional.of(ACTIVATION), PlotQuery::withPanel));

        assertThat(getData().layout().color()).isEmpty();
        assertThat(getData().panels()).hasSize(2);
    }

    @Test
    void averagedSettingLeavesItsChannel() {
        model.assignChannel(Optional.of(ACTIVATION), PlotQuery::withColor);

        applyChange(() -> model.averageOver(List.of(ACTIVATION)));

        assertThat(getData().panels().getFirst().series())
                .singleElement()
                .satisfies(
                        series -> assertThat(series.points().getFirst().rows()).hasSize(4));
    }

    @Test
    void zoomReusesTheNumbers() {
        PlotData data = getData();

        applyChange(() -> model.zoomTo(new Point2D.Double(0.6, 50), new Point2D.Double(0.1, 80)));

        assertThat(model.specification.get().xAxis()).isEqualTo(AxisOptions.AUTOMATIC.withRange(0.1, 0.6));
        assertThat(getData()).isSameAs(data);
    }

    @Test
    void otherMetricResetsTheZoom() {
        model.zoomTo(new Point2D.Double(0.1, 50), new Point2D.Double(0.6, 80));

        model.updateQuery(query -> query.withY(List.of(Columns.TEST_LOSS)));

        assertThat(model.zoomedProperty().getValue()).isFalse();
    }

    @Test
    void failureIsShownInThePaneAndNotAsNotification() {
        applyChange(() -> model.updateQuery(query -> query.withY(List.of(Columns.DEGRADED_ACCURACY))));

        assertThat(model.state.get().figure().message())
                .startsWith("No finished run has")
                .endsWith(".");
        assertThat(notificationTexts).isEmpty();
    }

    @Test
    void choicesAreRestoredAfterRestart() {
        model.assignChannel(Optional.of(ACTIVATION), PlotQuery::withPanel);

        reopenInputStore();

        assertThat(new PlotModel(rows, inputStore, notifications)
                        .specification
                        .get()
                        .query()
                        .panel())
                .contains(ACTIVATION);
    }

    private PlotData getData() {
        return model.state.get().data().orElseThrow();
    }

    private void applyChange(Runnable change) {
        PlotModel.State previousState = model.state.get();
        change.run();
        waitUntil(() -> !model.state.get().equals(previousState));
    }
}
