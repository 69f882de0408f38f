package capacitylab.ui.results;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.RunArchiveWriter;
import capacitylab.analysis.query.RunTable;
import capacitylab.format.TextFormats;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.FilePicker;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.Label;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.TextField;
import javafx.scene.layout.FlowPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
/// The top of the Results view: the modes, the search, the filters, and the menus of columns, sources and exports.

final class ResultsToolbar extends VBox {
    private final ResultsModel model;
    private final ExportController exporter;

    ResultsToolbar(ResultsModel model, List<ResultsModel.Mode> modes, ExportController exporter) {
        this.model = model;
        this.exporter = exporter;
        Region modeButtons = ControlFactory.createSegmentedButton(modes, LabelFactory::formatEnumName, model.mode);
        modeButtons.setMinWidth(USE_PREF_SIZE);
        Label countLabel = LabelFactory.createLabel(
                Bindings.createStringBinding(
                        this::describeCounts, model.filteredRows, model.selectedRows, model.allRowsProperty()),
                "caption");
        countLabel.setId("results-count");
        Button clearButton = ControlFactory.createButton(
                "results-select-none", "Deselect", () -> model.selectRuns(List.of()), Styles.FLAT);
        LayoutFactory.bindVisibility(clearButton, Bindings.isNotEmpty(model.selectedRows));
        HBox tableTools = LayoutFactory.createRow(
                ControlFactory.createButton(
                        "results-select-all", "Select all", () -> model.selectRuns(List.copyOf(model.filteredRows))),
                createMenu("results-columns", "Columns", this::createColumnItems),
                createMenu("results-export", "Export", this::createExportItems));
        LayoutFactory.bindVisibility(tableTools, model.mode.isEqualTo(ResultsModel.Mode.RUNS));
        getChildren()
                .addAll(
                        LayoutFactory.createRow(
                                modeButtons,
                                createSearchField(),
                                ControlFactory.createButton("results-add-filter", "Filter…", this::showFilterDialog),
                                countLabel,
                                clearButton,
                                new Spacer(),
                                tableTools,
                                createMenu("results-sources", "Sources", this::createSourceItems)),
                        createFilterChips(),
                        createErrorLabel());
        setSpacing(5);
        getStyleClass().addAll("tools", "compact", "modes");
    }

    /// Creates a button that shows `text`, and runs `onRemove` when it is pressed.
    static Button createChip(String text, Runnable onRemove) {
        var chip = new Button(text + "  ×");
        chip.setMnemonicParsing(false);
        chip.setAccessibleText("Remove " + text);
        chip.getStyleClass().addAll(Styles.ROUNDED, Styles.BUTTON_OUTLINED, Styles.ACCENT);
        chip.setOnAction(_ -> onRemove.run());
        return chip;
    }

    private Node createSearchField() {
        TextField field = ControlFactory.createTextField("results-search", model.searchText);
        field.setPromptText("Search, or enter sigma>0.2");
        field.setAccessibleText("Search");
        field.setPrefWidth(210);
        field.setMinWidth(110);
        field.setOnAction(_ -> model.submitSearch());
        return LabelFactory.setHelpText(
                field,
                "Finds words in names, tags, notes, sources, networks and conditions, and dates such as 2027-01. A filter such as sigma=0.5 is added when you press Enter.");
    }

    private Node createFilterChips() {
        var chips = new FlowPane(6, 4);
        chips.setId("results-filters");
        Runnable showFilters = () -> chips.getChildren()
                .setAll(model.filters.stream()
                        .map(filter -> createChip(RunTexts.describeFilter(filter), () -> model.filters.remove(filter)))
                        .toList());
        model.filters.subscribe(showFilters);
        showFilters.run();
        LayoutFactory.bindVisibility(chips, Bindings.isNotEmpty(model.filters));
        return chips;
    }

    private Node createErrorLabel() {
        ObservableValue<List<String>> errors = model.contents.map(RunLibrary.Contents::errors);
        Label label = LabelFactory.createLabel(
                errors.map(messages -> messages.size() > 1
                        ? messages.getFirst() + " (and "
                                + TextFormats.formatQuantity(messages.size() - 1, "other error") + ")"
                        : String.join("", messages)),
                "problem");
        label.setId("results-errors");
        LayoutFactory.bindVisibility(label, label.textProperty().isNotEmpty());
        return LabelFactory.installTooltip(
                label, () -> errors.getValue().stream().limit(10).collect(Collectors.joining("\n\n")));
    }

    private String describeCounts() {
        int totalCount = model.allRowsProperty().getValue().size();
        return (model.filteredRows.size() < totalCount
                        ? TextFormats.formatCount(model.filteredRows.size()) + " of "
                        : "")
                + TextFormats.formatQuantity(totalCount, "run")
                + (model.selectedRows.isEmpty()
                        ? ""
                        : ", " + TextFormats.formatCount(model.selectedRows.size()) + " selected");
    }

    private void showFilterDialog() {
        new FilterDialog(
                        exporter.owner(),
                        model.allRowsProperty().getValue(),
                        model.columns.visibleColumnsProperty().getValue(),
                        exporter.notifications(),
                        model::addFilter)
                .show();
    }

    /// Creates a menu whose items are created whenever it opens.
    private static MenuButton createMenu(String id, String text, Supplier<List<MenuItem>> itemFactory) {
        var menu = new MenuButton(text);
        menu.setId(id);
        menu.setMinWidth(USE_PREF_SIZE);
        menu.setOnShowing(_ -> menu.getItems().setAll(itemFactory.get()));
        return menu;
    }

    private List<MenuItem> createColumnItems() {
        return List.of(
                createColumnMenu("Settings", Column.Role.SETTING),
                createColumnMenu("Metrics", Column.Role.METRIC),
                createColumnMenu("Descriptions", Column.Role.DESCRIPTION),
                new SeparatorMenuItem(),
                ControlFactory.createMenuItem("Show the settings that vary", model.columns::resetColumns));
    }

    private Menu createColumnMenu(String text, Column.Role role) {
        var menu = new Menu(text);
        for (Column column : ColumnSelectionModel.AVAILABLE_COLUMNS) {
            if (column.getRole() == role) {
                var item = new CheckMenuItem(column.getLabel());
                item.setSelected(
                        model.columns.visibleColumnsProperty().getValue().contains(column));
                item.setOnAction(_ -> model.columns.setVisible(column, item.isSelected()));
                menu.getItems().add(item);
            }
        }
        return menu;
    }

    private List<MenuItem> createSourceItems() {
        FilePicker picker = exporter.picker();
        var items = new ArrayList<>(List.of(
                ControlFactory.createMenuItem(
                        "Open a directory…",
                        () -> picker.chooseDirectory("Choose the directory of one or more experiments")
                                .ifPresent(model::openPath)),
                ControlFactory.createMenuItem(
                        "Open an archive…",
                        () -> picker.chooseFile("Choose an archive of runs").ifPresent(model::openPath))));
        List<RunLibrary.OpenedPath> openedPaths = model.contents.get().openedPaths();
        if (!openedPaths.isEmpty()) {
            items.add(new SeparatorMenuItem());
        }
        openedPaths.forEach(
                path -> items.add(ControlFactory.createMenuItem("Close " + path.title(), () -> model.closePath(path))));
        return items;
    }

    private List<MenuItem> createExportItems() {
        List<RunTable.Row> tableRows = model.sortedRows.get();
        List<Column> columns = model.columns.visibleColumnsProperty().getValue();
        List<RunTable.Row> archivedRows = List.copyOf(model.selectedRows.isEmpty() ? tableRows : model.selectedRows);
        String archiveText = TextFormats.formatQuantity(archivedRows.size(), "run") + " as an archive";
        List<MenuItem> items = List.of(
                ControlFactory.createMenuItem(
                        "The table as CSV…",
                        () -> exporter.export("runs", () -> RunTable.createExportTable(tableRows, columns))),
                ControlFactory.createMenuItem(archiveText + "…", () -> exportArchive(archivedRows, true)),
                ControlFactory.createMenuItem(
                        archiveText + ", without weights…", () -> exportArchive(archivedRows, false)));
        items.forEach(item -> item.setDisable(tableRows.isEmpty()));
        return items;
    }

    private void exportArchive(List<RunTable.Row> rows, boolean includeWeights) {
        exporter.saveFile("runs", "zip", "", file -> RunArchiveWriter.writeArchive(file, rows, includeWeights));
    }
}
