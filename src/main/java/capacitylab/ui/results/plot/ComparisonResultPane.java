package capacitylab.ui.results.plot;

import capacitylab.analysis.query.GroupComparison;
import capacitylab.io.csv.ExportTable;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.TableViewFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.scene.control.Label;
import javafx.scene.control.TableView;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.VBox;

/// Shows the groups and the tests of a comparison as tables, and the selected test's sentence for a paper.
final class ComparisonResultPane extends VBox {
    private static final double ROW_HEIGHT = 24;
    private static final double HEADER_HEIGHT = 30;

    private final ObservableValue<Optional<GroupComparison>> comparison;
    private final ExportController exporter;

    /// @param scope sentences about the runs that are included, which follow the test's sentence
    ComparisonResultPane(
            ObservableValue<Optional<GroupComparison>> comparison,
            ObservableValue<String> scope,
            ExportController exporter) {
        this.comparison = comparison;
        this.exporter = exporter;
        TableView<List<Object>> groupTable =
                createTable("compare-groups", "The groups", 1, ComparisonTables::createGroupTable);
        TableView<List<Object>> testTable =
                createTable("compare-tests", "The test of each pair of groups", 2, ComparisonTables::createTestTable);
        ObservableValue<Number> selectedIndex = testTable.getSelectionModel().selectedIndexProperty();
        Label sentence = LabelFactory.createParagraph("", "numbers");
        sentence.setId("compare-sentence");
        sentence.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> comparison
                                .getValue()
                                .map(result -> result.describeTest(result.tests()
                                        .get(Math.clamp(
                                                selectedIndex.getValue().intValue(),
                                                0,
                                                result.tests().size() - 1))))
                                .orElse(""),
                        comparison,
                        selectedIndex));
        var sentenceBox = new VBox(sentence, LabelFactory.createParagraph(scope));
        sentenceBox.getStyleClass().add("section");
        sentenceBox.setMinHeight(USE_PREF_SIZE);
        getChildren()
                .addAll(
                        ExplorerLayout.createToolbar(
                                LabelFactory.createLabel("Groups", "heading"),
                                ControlFactory.createButton(
                                        "compare-copy-groups",
                                        "Copy table",
                                        () -> copyTable(ComparisonTables::createGroupTable))),
                        groupTable,
                        ExplorerLayout.createToolbar(
                                LabelFactory.createLabel("Tests of first minus second", "heading"),
                                ControlFactory.createButton(
                                        "compare-copy-tests",
                                        "Copy table",
                                        () -> copyTable(ComparisonTables::createTestTable)),
                                ControlFactory.createButton("compare-export", "_Export…", this::exportTests)),
                        testTable,
                        ExplorerLayout.createToolbar(
                                LabelFactory.createLabel("The selected test, for a paper", "heading"),
                                ControlFactory.createButton(
                                        "compare-copy-sentence",
                                        "_Copy sentence",
                                        () -> copyText((sentence.getText() + " " + scope.getValue()).strip()))),
                        sentenceBox);
        setMinSize(0, 0);
    }

    /// Creates a table that follows the comparison, and is as high as its rows if there is space.
    ///
    /// @param nameColumnCount the number of leading columns that hold the names of groups, which are wider
    private TableView<List<Object>> createTable(
            String id, String accessibleText, int nameColumnCount, Function<GroupComparison, ExportTable> formatter) {
        TableView<List<Object>> table =
                TableViewFactory.createTable(id, accessibleText, FXCollections.observableArrayList());
        table.prefHeightProperty()
                .bind(Bindings.min(Bindings.size(table.getItems()), 12)
                        .multiply(ROW_HEIGHT)
                        .add(HEADER_HEIGHT));
        table.setMinHeight(HEADER_HEIGHT + ROW_HEIGHT);
        comparison
                .map(result -> result.map(formatter))
                .subscribe(content -> content.ifPresent(current -> {
                    table.getColumns().clear();
                    for (int i = 0; i < current.columns().size(); i++) {
                        int columnIndex = i;
                        String title = current.columns().get(i);
                        TableViewFactory.addColumn(
                                table,
                                title,
                                i < nameColumnCount ? 110 : title.endsWith("CI") ? 99 : title.length() < 5 ? 54 : 76,
                                row -> row.get(columnIndex).toString());
                    }
                    table.getItems().setAll(current.rows());
                }));
        return table;
    }

    private void exportTests() {
        comparison.getValue().ifPresent(result -> exporter.export("comparison", result::toTable));
    }

    private void copyTable(Function<GroupComparison, ExportTable> formatter) {
        comparison
                .getValue()
                .map(formatter)
                .map(ExportTable::formatTabSeparated)
                .ifPresent(this::copyText);
    }

    private void copyText(String text) {
        Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, text));
        exporter.notifications().showMessage("Copied to the clipboard");
    }
}
