package capacitylab.ui.results.plot;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.GroupComparison;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.results.plot.ComparisonModel.MixedColumn;
import capacitylab.ui.results.plot.ComparisonModel.Remedy;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/// Shows the choices of a comparison of groups, beside its result.
final class ComparisonPane extends BorderPane {
    private final ComparisonModel model;

    ComparisonPane(ComparisonModel model, ExportController exporter) {
        this.model = model;
        setLeft(ExplorerLayout.createSidebar(createChoices(), createRemedies()));
        ObservableValue<Optional<GroupComparison>> comparison =
                model.state.map(state -> state.comparison().value());
        var results =
                new ComparisonResultPane(comparison, model.state.map(ComparisonModel.State::describeScope), exporter);
        results.visibleProperty().bind(comparison.map(Optional::isPresent));
        VBox messageBox = ExplorerLayout.createMessageBox(
                "compare-message", model.state.map(state -> state.comparison().message()));
        Button averageButton = ControlFactory.createButton(
                "compare-average", "_Average over the rest", model::averageOverRemainingSettings);
        LayoutFactory.bindVisibility(
                averageButton,
                model.state.map(state -> state.mixedColumns().stream()
                        .anyMatch(mixed -> mixed.needsRemedy() && mixed.column().getRole() == Column.Role.SETTING)));
        messageBox.getChildren().add(averageButton);
        setCenter(new StackPane(results, messageBox));
    }

    private Node createChoices() {
        List<Column> otherColumns = Stream.of(
                        Columns.SETTINGS, ColumnMenus.DESCRIPTIONS, List.of(Columns.DEGRADATION, Columns.LEVEL))
                .flatMap(List::stream)
                .filter(column -> !column.equals(Columns.SEED))
                .toList();
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(
                form,
                "Group by",
                ColumnMenus.createPicker(
                        "compare-by",
                        model.state.map(
                                state -> new ColumnMenus.Options("Automatic", state.varyingSettings(), otherColumns)),
                        model.groupBy,
                        model.state.map(state -> state.by().stream().toList()),
                        model.groupBy::set));
        LayoutFactory.addRow(
                form, "Metric", ColumnMenus.createMetricPicker("compare-metric", model.metric, model.metric::set));
        return form;
    }

    /// Creates a menu for each column that differs within the groups. The menus are rebuilt only if those columns or
    /// their values change, so that a menu keeps the focus after a choice.
    private Node createRemedies() {
        GridPane form = LayoutFactory.createForm();
        model.state
                .map(state -> state.mixedColumns().stream()
                        .map(mixed -> new MixedColumn(mixed.column(), mixed.values(), Optional.empty(), false))
                        .toList())
                .subscribe(columns -> {
                    form.getChildren().clear();
                    columns.forEach(mixed -> LayoutFactory.addRow(
                            form, mixed.column().getLabel(), createRemedyMenu(mixed.column(), mixed.values())));
                });
        var section = new VBox(6, LabelFactory.createLabel("The runs also differ in", "heading"), form);
        section.setPadding(new Insets(10, 0, 0, 0));
        LayoutFactory.bindVisibility(section, Bindings.isNotEmpty(form.getChildren()));
        return section;
    }

    private MenuButton createRemedyMenu(Column column, List<Cell> values) {
        String id = "compare-remedy-" + column.getKey();
        MenuButton menu = ColumnMenus.createMenu(
                id,
                model.state.map(state -> state.mixedColumns().stream()
                        .filter(mixed -> mixed.column().equals(column))
                        .map(mixed -> mixed.remedy()
                                .map(ComparisonPane::describeRemedy)
                                .orElse(mixed.needsRemedy() ? "Choose…" : "Any"))
                        .findFirst()
                        .orElse("")));
        menu.getItems().add(ControlFactory.createMenuItem("Any", () -> model.remedies.remove(column)));
        Stream.<Remedy>concat(
                        column.getRole() == Column.Role.SETTING ? Stream.of(new Remedy.Average()) : Stream.empty(),
                        values.stream().map(Remedy.SelectValue::new))
                .map(remedy ->
                        ControlFactory.createMenuItem(describeRemedy(remedy), () -> model.remedies.put(column, remedy)))
                .forEach(menu.getItems()::add);
        return menu;
    }

    private static String describeRemedy(Remedy remedy) {
        return switch (remedy) {
            case Remedy.Average() -> "Average over it";
            case Remedy.SelectValue(Cell value) -> "Only " + (value.isEmpty() ? "none" : value.title());
        };
    }
}
