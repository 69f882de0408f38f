package capacitylab.ui.images;

import atlantafx.base.theme.Tweaks;
import capacitylab.format.TextFormats;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.TableViewFactory;
import java.util.Locale;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.collections.ObservableList;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TableView;
import javafx.scene.control.cell.TextFieldListCell;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// Lists a data set's classes with their image counts, its duplicates and its rejected files.
final class DataSetSummaryPane extends VBox {
    DataSetSummaryPane(ImagesModel model) {
        TableView<ImagesModel.ClassCount> table =
                TableViewFactory.createTable("classes", "Classes. Select one to see only its images", model.classes);
        table.setPlaceholder(LabelFactory.createLabel("No classes", "hint"));

        TableViewFactory.addColumn(table, "Class", 120, ImagesModel.ClassCount::name);
        TableViewFactory.addColumn(
                        table, "Training", 65, classCount -> TextFormats.formatCount(classCount.trainingCount()))
                .getStyleClass()
                .add(Tweaks.ALIGN_RIGHT);
        TableViewFactory.addColumn(table, "Test", 60, classCount -> TextFormats.formatCount(classCount.testCount()))
                .getStyleClass()
                .add(Tweaks.ALIGN_RIGHT);
        table.getSelectionModel()
                .selectedItemProperty()
                .subscribe(classCount ->
                        model.selectedLabel.set(classCount == null ? ImagesModel.ALL_CLASSES : classCount.label()));
        VBox.setVgrow(table, Priority.ALWAYS);
        Label warningsLabel = LabelFactory.createParagraph(model.warnings);
        warningsLabel.setId("data-warnings");
        LayoutFactory.bindVisibility(warningsLabel, model.warnings.isNotEmpty());
        getChildren().addAll(table, warningsLabel);
        addList("duplicates", model.duplicates, model.duplicatesTitle);
        addList(
                "rejected",
                model.rejectedFiles,
                Bindings.size(model.rejectedFiles).asString(Locale.ROOT, "Rejected files: %,d"));
        getStyleClass().addAll("side", "previews", "section");
    }

    private void addList(String id, ObservableList<String> lines, ObservableValue<String> title) {
        Label heading = LabelFactory.createLabel(title, "heading");
        var listView = new ListView<>(lines);
        listView.setId(id);
        listView.setPrefHeight(150);
        listView.setMinHeight(80);
        listView.getStyleClass().add("findings");
        listView.setCellFactory(view -> {
            ListCell<String> cell = TextFieldListCell.forListView().call(view);
            cell.setPrefWidth(0);
            return cell;
        });
        heading.setLabelFor(listView);
        LayoutFactory.bindVisibility(listView, Bindings.isNotEmpty(lines));
        getChildren().addAll(heading, listView);
    }
}
