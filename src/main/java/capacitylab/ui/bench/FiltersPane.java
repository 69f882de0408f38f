package capacitylab.ui.bench;

import capacitylab.chart.ImageGridFigure;
import capacitylab.chart.LabelledThumbnail;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.RunRow;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;

/// Shows the filters of the selected run's first convolution, and updates them during training.
final class FiltersPane extends VBox {
    private static final int COLUMN_COUNT = 8;
    private static final int THUMBNAIL_SIZE = 30;

    private final HistoryModel history;
    private final List<ThumbnailRow> thumbnailRows = List.of(
            new ThumbnailRow(COLUMN_COUNT, THUMBNAIL_SIZE, false),
            new ThumbnailRow(COLUMN_COUNT, THUMBNAIL_SIZE, false));
    private final Label sourceLabel = LabelFactory.createLabel("The filters appear once a run has started", "hint");
    private final ObjectProperty<List<LabelledThumbnail>> filters = new SimpleObjectProperty<>(List.of());
    private final BackgroundExecutor readExecutor;

    FiltersPane(HistoryModel history, ExportController exporter) {
        this.history = history;
        readExecutor = new BackgroundExecutor(exporter.notifications()::showError);
        Button exportButton = ControlFactory.createButton(
                "export-filters", "Export…", () -> exporter.export("filters", createFigure()));
        exportButton.disableProperty().bind(filters.map(List::isEmpty));
        filters.subscribe(thumbnails -> {
            for (int row = 0; row < thumbnailRows.size(); row++) {
                thumbnailRows
                        .get(row)
                        .showThumbnails(thumbnails.stream()
                                .skip((long) row * COLUMN_COUNT)
                                .toList());
            }
        });
        history.selectedResultProperty().subscribe(_ -> reloadFilters());
        getChildren()
                .addAll(
                        LayoutFactory.createJustifiedRow(
                                LabelFactory.createLabel("First-layer filters", "heading"), exportButton),
                        new VBox(4, thumbnailRows.getFirst(), thumbnailRows.getLast()),
                        sourceLabel);
        getStyleClass().addAll("section", "compact", "filters");
    }

    private void reloadFilters() {
        Optional<RunResult> run = history.selectedRun.get().flatMap(row -> row.result.get());
        List<Float> liveWeights =
                history.selectedRun.get().map(row -> row.liveFilterWeights).orElse(List.of());
        Optional<RunDirectory> runDirectory = history.getSelectedRunDirectory();
        readExecutor.runLatest(
                () -> run.map(result -> createThumbnails(
                                result,
                                liveWeights.isEmpty() && runDirectory.isPresent()
                                        ? runDirectory.get().readFirstFilters(result.record())
                                        : liveWeights))
                        .orElse(List.of()),
                thumbnails -> {
                    filters.set(thumbnails);
                    sourceLabel.setText(
                            run.map(RunRow::describeRun).orElse("The filters appear once a run has started"));
                });
    }

    private static List<LabelledThumbnail> createThumbnails(RunResult run, List<Float> weights) {
        return run.record()
                .buildGraph()
                .findFirstFilters()
                .filter(_ -> !weights.isEmpty())
                .map(parameter -> LabelledThumbnail.renderFilters(
                        weights, parameter.shape().getLast()))
                .orElse(List.of());
    }

    private ImageGridFigure createFigure() {
        return new ImageGridFigure(
                sourceLabel.getText(),
                ImageGridFigure.splitIntoRows(
                        "First-layer filters, with zero shown as grey", filters.get(), 2 * COLUMN_COUNT));
    }
}
