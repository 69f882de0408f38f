package capacitylab.ui.results.plot;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.analysis.query.PlotQuery;
import capacitylab.chart.FigureStyle;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.io.file.AtomicFiles;
import capacitylab.ui.state.ModelTest;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FigureLibraryModelTest extends ModelTest {
    private static final SavedPlot FIRST_PLOT = createPlot("first");
    private static final SavedPlot SECOND_PLOT = createPlot("second");

    private FigureLibraryModel library;

    private static SavedPlot createPlot(String runId) {
        return new SavedPlot(PlotSpecification.of(PlotQuery.DEFAULT), List.of(), List.of(runId));
    }

    @BeforeEach
    void saveFigureOfTwoPlots() {
        library = new FigureLibraryModel(home, inputStore, notifications);
        library.addPlot(FIRST_PLOT);
        library.addPlot(SECOND_PLOT);
        waitUntil(() -> library.state.get().listPlots().size() == 2);
    }

    @Test
    void reorderedFigureIsRestoredAfterRestart() {
        applyChange(() -> library.swapPlots(0, 1));

        reopenInputStore();
        library = new FigureLibraryModel(home, inputStore, notifications);

        waitUntil(() -> library.state.get().selectedName().isPresent());
        assertThat(library.state.get().listPlots()).containsExactly(SECOND_PLOT, FIRST_PLOT);
    }

    @Test
    void changesAreUndoneInReverseOrder() {
        applyChange(() -> library.removePlot(0));
        applyChange(() -> library.renameFigure("Noise"));
        applyChange(library::deleteFigure);
        assertThat(library.state.get().names()).isEmpty();

        applyChange(library::undoChange);
        assertThat(library.state.get().selectedName()).contains("Noise");
        assertThat(library.state.get().listPlots()).containsExactly(SECOND_PLOT);
        applyChange(library::undoChange);
        applyChange(library::undoChange);

        assertThat(library.state.get().names()).containsExactly("Figure 1");
        assertThat(library.state.get().listPlots()).containsExactly(FIRST_PLOT, SECOND_PLOT);
    }

    @Test
    void nameThatIsInUseOrInvalidIsRejected() {
        applyChange(() -> library.selectFigure(Optional.empty()));
        applyChange(() -> library.addPlot(FIRST_PLOT));

        for (String name : List.of("figure 1", "../outside", ".hidden", "")) {
            notifications.dismiss();
            library.renameFigure(name);
            waitUntil(() -> !notifications.errorsProperty().getValue().isEmpty());
        }

        assertThat(home.root().resolve("figures").toFile().list())
                .containsExactlyInAnyOrder("Figure 1.json", "Figure 2.json");
    }

    @Test
    void importingEqualFigureSelectsTheSavedOne() {
        applyChange(() -> library.selectFigure(Optional.empty()));

        applyChange(() ->
                library.importFigure("copy", SavedFigure.of(List.of(FIRST_PLOT, SECOND_PLOT), FigureStyle.DEFAULT)));

        assertThat(library.state.get().names()).containsExactly("Figure 1");
        assertThat(library.state.get().selectedName()).contains("Figure 1");
    }

    @Test
    void unreadableFigureIsListedWithItsError() {
        AtomicFiles.replace(home.root().resolve("figures/Broken.json"), "{");

        applyChange(() -> library.selectFigure(Optional.of("Broken")));

        assertThat(library.state.get().names()).containsExactly("Broken", "Figure 1");
        assertThat(library.state.get().figure().message()).contains("Broken.json is not valid JSON");
    }

    private void applyChange(Runnable change) {
        FigureLibraryModel.State previousState = library.state.get();
        change.run();
        waitUntil(() -> !library.state.get().equals(previousState));
    }
}
