package capacitylab.ui.evaluation;

import capacitylab.chart.LabelledThumbnail;
import capacitylab.evaluation.EvaluationResult;
import capacitylab.evaluation.EvaluationResult.Answer;
import capacitylab.format.TextFormats;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.FxImageConverter;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.TableViewFactory;
import capacitylab.ui.evaluation.EvaluationModel.Outcome;
import capacitylab.ui.state.BackgroundExecutor;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.image.ImageView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.controlsfx.control.CheckComboBox;
import org.jspecify.annotations.Nullable;

/// Shows an evaluation's accuracy and its answer to each image, and saves them.
final class AnswersPane extends StackPane {
    private static final int THUMBNAIL_SIZE = 48;
    private static final int ROW_HEIGHT = THUMBNAIL_SIZE + 6;
    private static final int LAYER_BOX_WIDTH = 200;

    /// The answers that the table lists, and their order.
    private enum RowFilter {
        ALL("All"),
        WRONG("Wrong, most confident first"),
        RIGHT("Right, least confident first");

        final String title;

        RowFilter(String title) {
            this.title = title;
        }
    }

    /// One image of an outcome.
    private record Row(Outcome outcome, int imageIndex) {
        Answer getAnswer() {
            return outcome.result().listAnswers().get(imageIndex);
        }
    }

    private final EvaluationModel model;
    private final ExportController exporter;
    private final ObjectProperty<RowFilter> filter = new SimpleObjectProperty<>(RowFilter.ALL);
    private final ObservableList<Row> rows = FXCollections.observableArrayList();

    AnswersPane(EvaluationModel model, ExportController exporter) {
        this.model = model;
        this.exporter = exporter;
        TableView<Row> table = createTable();
        VBox.setVgrow(table, Priority.ALWAYS);
        var executor = new BackgroundExecutor(exporter.notifications()::showError);
        Runnable updateRows = () -> {
            Optional<Outcome> outcome = model.outcome.get();
            RowFilter selectedFilter = filter.get();
            executor.runLatest(
                    () -> outcome.map(value -> listRows(value, selectedFilter)).orElse(List.of()), newRows -> {
                        table.getSelectionModel().clearSelection();
                        rows.setAll(newRows);
                        table.scrollTo(0);
                    });
        };
        model.outcome.subscribe(updateRows);
        filter.subscribe(updateRows);

        var content = new VBox(createSummary(), table, createSaveBar());
        content.visibleProperty().bind(model.outcome.map(Optional::isPresent));
        VBox welcomePane = LabelFactory.createWelcomePane(
                "Which images does it get wrong?",
                "Choose a finished network and press Evaluate. You can test it on other images, degrade them, change its noise, or compare its errors with those of a second network.");
        welcomePane.visibleProperty().bind(content.visibleProperty().not());
        getChildren().addAll(content, welcomePane);
        setMinWidth(0);
    }

    private static List<Row> listRows(Outcome outcome, RowFilter filter) {
        var allRows =
                IntStream.range(0, outcome.result().listAnswers().size()).mapToObj(index -> new Row(outcome, index));
        Comparator<Row> byConfidence =
                Comparator.comparingDouble(row -> row.getAnswer().confidence());
        return switch (filter) {
            case ALL -> allRows.toList();
            case WRONG ->
                allRows.filter(row -> !row.getAnswer().correct().orElse(true))
                        .sorted(byConfidence.reversed())
                        .toList();
            case RIGHT ->
                allRows.filter(row -> row.getAnswer().correct().orElse(false))
                        .sorted(byConfidence)
                        .toList();
        };
    }

    private Node createSummary() {
        var summary = new VBox(
                createSummaryLabel(
                        "evaluation-accuracy",
                        "statement",
                        outcome -> outcome.result().describeAccuracy()),
                createSummaryLabel("evaluation-description", "hint", Outcome::description),
                createSummaryLabel("evaluation-consistency", "numbers", Outcome::comparisonSummary),
                createSummaryLabel(
                        "evaluation-warnings",
                        "problem",
                        outcome -> String.join("\n", outcome.result().getWarnings())),
                ControlFactory.createSegmentedButton(List.of(RowFilter.values()), option -> option.title, filter));
        summary.getStyleClass().addAll("section", "compact");
        return summary;
    }

    private Label createSummaryLabel(String id, String styleClass, Function<Outcome, String> formatter) {
        Label label = LabelFactory.createParagraph("", styleClass);
        label.setId(id);
        label.textProperty()
                .bind(model.outcome.map(outcome -> outcome.map(formatter).orElse("")));
        LayoutFactory.bindVisibility(label, label.textProperty().isNotEmpty());
        return label;
    }

    private TableView<Row> createTable() {
        TableView<Row> table = TableViewFactory.createTable("evaluation-answers", "Answers", rows);
        // Only an inline style overrides the row height of the style sheet.
        table.setStyle("-fx-fixed-cell-size: " + ROW_HEIGHT + "px");
        var imageColumn = new TableColumn<Row, Row>("Image");
        imageColumn.setMinWidth(THUMBNAIL_SIZE + 20);
        imageColumn.setMaxWidth(THUMBNAIL_SIZE + 20);
        imageColumn.setSortable(false);
        imageColumn.setCellValueFactory(cell -> new SimpleObjectProperty<>(cell.getValue()));
        imageColumn.setCellFactory(_ -> new ThumbnailCell());
        table.getColumns().add(imageColumn);
        TableViewFactory.addColumn(table, "Name", 200, row -> row.getAnswer().image());
        TableViewFactory.addColumn(table, "Label", 110, row -> row.getAnswer().label());
        TableViewFactory.addColumn(table, "Prediction", 110, row -> formatPrediction(row.getAnswer()));
        TableViewFactory.addColumn(
                table,
                "Confidence",
                96,
                row -> TextFormats.formatPercent(row.getAnswer().confidence()));
        TableViewFactory.addColumn(
                        table,
                        "Second network",
                        130,
                        row -> row.outcome
                                .comparison()
                                .map(second ->
                                        formatPrediction(second.listAnswers().get(row.imageIndex)))
                                .orElse(""))
                .visibleProperty()
                .bind(model.outcome.map(
                        outcome -> outcome.flatMap(Outcome::comparison).isPresent()));
        return table;
    }

    private static String formatPrediction(Answer answer) {
        return answer.prediction()
                + answer.correct().map(isCorrect -> isCorrect ? "" : " (wrong)").orElse("");
    }

    private Node createSaveBar() {
        var layerBox = new CheckComboBox<String>();
        layerBox.setId("evaluation-layers");
        layerBox.setAccessibleText("Layers to save");
        layerBox.setPrefWidth(LAYER_BOX_WIDTH);
        layerBox.setTitle("All hidden layers");
        ObservableList<Integer> checkedIndices = layerBox.getCheckModel().getCheckedIndices();
        checkedIndices.subscribe(() -> layerBox.setTitle(checkedIndices.isEmpty() ? "All hidden layers" : null));
        model.outcome
                .map(outcome -> outcome.map(Outcome::layerNames).orElse(List.of()))
                .subscribe(names -> {
                    layerBox.getCheckModel().clearChecks();
                    layerBox.getItems().setAll(names);
                });
        Button saveActivationsButton = ControlFactory.createButton(
                "save-activations",
                "Save for NumPy…",
                () -> exporter.chooseSaveFile(
                        "activations",
                        "npz",
                        file -> model.saveActivations(
                                file,
                                checkedIndices.stream().map(index -> index + 1).toList())));
        saveActivationsButton.disableProperty().bind(model.task.running);
        Button saveAnswersButton = ControlFactory.createButton("save-answers", "Save answers as CSV…", () -> {
            EvaluationResult result = model.outcome.get().orElseThrow().result();
            exporter.saveFile("answers", "csv", "", result::writeCsv);
        });
        HBox bar = LayoutFactory.createJustifiedRow(
                saveAnswersButton, new Label("Activations of"), layerBox, saveActivationsButton);
        bar.getStyleClass().addAll("section", "compact", "footer");
        return bar;
    }

    /// A cell that reads and degrades its image in the background.
    private final class ThumbnailCell extends TableCell<Row, Row> {
        private final ImageView imageView = new ImageView();
        private final BackgroundExecutor executor = new BackgroundExecutor(exporter.notifications()::showError);

        ThumbnailCell() {
            imageView.setFitWidth(THUMBNAIL_SIZE);
            imageView.setFitHeight(THUMBNAIL_SIZE);
            setGraphic(imageView);
        }

        @Override
        protected void updateItem(@Nullable Row row, boolean empty) {
            super.updateItem(row, empty);
            imageView.setImage(null);
            executor.runLatest(
                    () -> Optional.ofNullable(row)
                            .map(item -> LabelledThumbnail.readImage(
                                    item.outcome.result().getImages(),
                                    item.imageIndex,
                                    item.outcome.result().getClassNames())),
                    thumbnail -> thumbnail.ifPresent(
                            value -> imageView.setImage(FxImageConverter.toUpscaledImage(value, THUMBNAIL_SIZE))));
        }
    }
}
