package capacitylab.ui.results;

import atlantafx.base.theme.Tweaks;
import capacitylab.analysis.query.RunAnnotation;
import capacitylab.analysis.query.RunTable;
import capacitylab.chart.FigureTheme;
import capacitylab.format.TextFormats;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.TableViewFactory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.OpenedRun;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TableView;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.control.TextFormatter;
import javafx.scene.control.TextInputControl;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.apache.commons.lang3.StringUtils;

/// Shows the selection below the table: its annotations and its settings and, for one run, its curves and the buttons
/// that open it elsewhere.
final class SelectionPane extends HBox {
    private final ResultsModel model;

    /// The selected row, if exactly one is selected.
    private final ObservableValue<Optional<RunTable.Row>> singleRow;

    private final ObservableValue<Boolean> isSingle;

    SelectionPane(
            ResultsModel model,
            ObservableValue<FigureTheme> theme,
            ExportController exporter,
            BiConsumer<RunDestination, OpenedRun> runOpener) {
        this.model = model;
        singleRow = Bindings.createObjectBinding(
                () -> model.selectedRows.size() == 1 ? Optional.of(model.selectedRows.getFirst()) : Optional.empty(),
                model.selectedRows);
        isSingle = singleRow.map(Optional::isPresent);

        var curvesPane = new RunCurvesPane(singleRow.map(row -> row.map(RunTable.Row::getRun)), theme, exporter);
        LayoutFactory.bindVisibility(curvesPane, isSingle);
        Node detailsPane = createDetailsPane(exporter.notifications());
        HBox.setHgrow(curvesPane, Priority.ALWAYS);
        HBox.setHgrow(detailsPane, Priority.SOMETIMES);
        var editorPane = new VBox(createAnnotationForm(), createButtons(runOpener));
        editorPane.getStyleClass().addAll("side", "setup", "section");
        editorPane.setMinHeight(0);
        getChildren().addAll(editorPane, detailsPane, curvesPane);
        getStyleClass().add("compact");
    }

    private Node createAnnotationForm() {
        AnnotationModel annotations = model.annotations;
        TextField nameField = ControlFactory.createTextField("results-name", annotations.name);
        nameField.setOnAction(_ -> annotations.saveTexts());
        configureTextInput(nameField, "Name", RunAnnotation.MAX_NAME_LENGTH);
        var notesArea = new TextArea();
        notesArea.setId("results-notes");
        notesArea.setWrapText(true);
        notesArea.setPrefRowCount(1);
        notesArea.textProperty().bindBidirectional(annotations.notes);
        configureTextInput(notesArea, "Notes", RunAnnotation.MAX_NOTES_LENGTH);
        VBox.setVgrow(notesArea, Priority.ALWAYS);

        var tagField = new TextField();
        tagField.setId("results-tag");
        tagField.setPromptText("Type a tag, and press Enter");
        tagField.setAccessibleText("Tag to add to the selected runs");
        tagField.setOnAction(_ -> {
            if (annotations.addTags(tagField.getText())) {
                tagField.clear();
            }
        });
        var tagChips = new FlowPane(4, 4);
        Runnable showTags = () -> tagChips.getChildren()
                .setAll(annotations.tagCounts.get().entrySet().stream()
                        .map(tagCount -> ResultsToolbar.createChip(
                                tagCount.getKey()
                                        + (tagCount.getValue() < model.selectedRows.size()
                                                ? " (" + tagCount.getValue() + ")"
                                                : ""),
                                () -> annotations.removeTag(tagCount.getKey())))
                        .toList());
        model.selectedRows.subscribe(showTags);
        showTags.run();
        ScrollPane tagPane = LayoutFactory.createScrollPane(tagChips);
        tagPane.setMinHeight(28);
        tagPane.prefViewportHeightProperty().bind(tagChips.heightProperty());
        LayoutFactory.bindVisibility(tagPane, Bindings.isNotEmpty(tagChips.getChildren()));

        Label heading = LabelFactory.createLabel(
                Bindings.size(model.selectedRows)
                        .map(count -> TextFormats.formatQuantity(count.intValue(), "run") + " selected"),
                "heading");
        heading.setId("results-selection");
        LayoutFactory.bindVisibility(heading, isSingle.map(single -> !single));
        var form = new VBox(6, heading, nameField, tagField, tagPane, notesArea);
        VBox.setVgrow(form, Priority.ALWAYS);
        return form;
    }

    private void configureTextInput(TextInputControl input, String label, int maxLength) {
        input.setPromptText(label);
        input.setAccessibleText(label);
        input.setTextFormatter(new TextFormatter<>(change -> {
            int excessLength = Math.max(0, change.getControlNewText().length() - maxLength);
            change.setText(StringUtils.left(change.getText(), change.getText().length() - excessLength));
            return change;
        }));
        LayoutFactory.bindVisibility(input, isSingle);
    }

    private Node createButtons(BiConsumer<RunDestination, OpenedRun> runOpener) {
        HBox row = LayoutFactory.createRow();
        for (RunDestination destination : RunDestination.values()) {
            Button button = ControlFactory.createButton(
                    "results-" + destination.name().toLowerCase(Locale.ROOT).replace('_', '-'),
                    destination.label,
                    () -> singleRow
                            .getValue()
                            .ifPresent(selected -> runOpener.accept(
                                    destination,
                                    new OpenedRun(
                                            RunTexts.createTitle(selected),
                                            selected.getRun().getDirectory(),
                                            selected.getRun().getSummary()))));
            button.disableProperty()
                    .bind(singleRow.map(selected -> selected.filter(candidate -> destination.acceptsStatus(
                                    candidate.getRun().getSummary().record().status()))
                            .isEmpty()));
            row.getChildren().add(LabelFactory.setHelpText(button, destination.helpText));
        }
        LayoutFactory.bindVisibility(row, isSingle);
        return row;
    }

    private Node createDetailsPane(NotificationModel notifications) {
        ObservableList<RunTexts.Detail> details = FXCollections.observableArrayList();
        TableView<RunTexts.Detail> table =
                TableViewFactory.createTable("results-details", "Settings of the selection", details);
        table.getStyleClass().add(Tweaks.EDGE_TO_EDGE);
        table.setColumnResizePolicy(TableView.CONSTRAINED_RESIZE_POLICY_LAST_COLUMN);
        table.setPlaceholder(LabelFactory.createLabel("The selected runs have the same settings.", "hint"));
        TableViewFactory.addColumn(table, "", 170, RunTexts.Detail::label)
                .textProperty()
                .bind(isSingle.map(single -> single ? "This run" : "Settings that differ"));
        TableViewFactory.addColumn(table, "Value", 140, RunTexts.Detail::text).setMaxWidth(Double.MAX_VALUE);
        table.setPrefWidth(350);
        table.setMinWidth(290);
        var executor = new BackgroundExecutor(notifications::showError);
        Runnable updateDetails = () -> {
            List<RunTable.Row> rows = List.copyOf(model.selectedRows);
            executor.runLatest(() -> RunTexts.listDetails(rows), newDetails -> {
                if (!newDetails.equals(details)) {
                    details.setAll(newDetails);
                }
            });
        };
        model.selectedRows.subscribe(updateDetails);
        updateDetails.run();
        return table;
    }
}
