package capacitylab.ui.results.plot;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotLayout;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.figure.plot.PlotFigure;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.stats.IntervalType;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.CheckBox;
import javafx.scene.control.MenuButton;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.apache.commons.lang3.StringUtils;

/// The pickers and check boxes of a plot. A picker that is left automatic names the column that [PlotLayout] chose.
final class PlotChoicesPane extends VBox {
    private static final String AUTOMATIC = "Automatic";

    /// The columns that can tell lines or panels apart.
    private static final List<Column> GROUPING_COLUMNS = Stream.of(
                    Columns.SETTINGS,
                    ColumnMenus.DESCRIPTIONS,
                    List.of(Columns.METRIC, Columns.DEGRADATION, Columns.LEVEL))
            .flatMap(List::stream)
            .toList();

    private static final List<Column> X_COLUMNS = Stream.concat(GROUPING_COLUMNS.stream(), Columns.METRICS.stream())
            .filter(column -> !column.equals(Columns.DEGRADED_ACCURACY))
            .toList();

    private final PlotModel model;
    private final ObservableValue<PlotQuery> query;
    private final ObservableValue<Boolean> isHeatMap;
    private final GridPane form = LayoutFactory.createForm();

    PlotChoicesPane(PlotModel model) {
        super(6);
        this.model = model;
        query = model.specification.map(PlotSpecification::query);
        isHeatMap = query.map(current -> current.heatMapRows().isPresent());
        addAxisPickers();
        addGroupingPickers();
        addAggregationPickers();
        getChildren().add(form);
        addCheckBoxes();
        getChildren().add(ControlFactory.createButton("plot-reset", "Reset choices", model::resetChoices));
    }

    private void addAxisPickers() {
        LayoutFactory.addRow(
                form,
                "X axis",
                createChannelPicker(
                        "plot-x",
                        model.state.map(state -> new ColumnMenus.Options(
                                AUTOMATIC,
                                Stream.concat(state.varyingSettings().stream(), Stream.of(Columns.EPOCH))
                                        .toList(),
                                X_COLUMNS)),
                        PlotQuery::x,
                        PlotQuery::withX,
                        layout -> Stream.of(layout.x())));
        ObservableValue<Column> metric = query.map(current -> current.y().getFirst());
        LayoutFactory.addRow(
                form,
                "Y axis",
                ColumnMenus.createMetricPicker(
                        "plot-y", metric, column -> model.updateQuery(current -> current.withY(List.of(column)))));
        LayoutFactory.addRow(
                form,
                "Together with",
                ColumnMenus.createCheckList(
                        "plot-more-y",
                        "No other metric",
                        query.map(current -> Stream.concat(
                                        PlotModel.listCompanionMetrics(
                                                current.y().getFirst())
                                                .stream(),
                                        current.y().stream().skip(1))
                                .distinct()
                                .toList()),
                        query.map(PlotQuery::y),
                        metrics -> model.updateQuery(current -> current.withY(metrics))));
    }

    private void addGroupingPickers() {
        ObservableValue<ColumnMenus.Options> options = createGroupingOptions(AUTOMATIC);
        MenuButton colourPicker = createChannelPicker(
                "plot-color", options, PlotQuery::color, PlotQuery::withColor, layout -> layout.color().stream());
        MenuButton stylePicker = createChannelPicker(
                "plot-style", options, PlotQuery::style, PlotQuery::withStyle, layout -> layout.style().stream());
        LayoutFactory.addRow(form, "Colour", colourPicker).disableProperty().bind(isHeatMap);
        LayoutFactory.addRow(form, "Line style", stylePicker).disableProperty().bind(isHeatMap);
        LayoutFactory.addRow(
                form,
                "Panels",
                createChannelPicker(
                        "plot-panel",
                        options,
                        PlotQuery::panel,
                        PlotQuery::withPanel,
                        layout -> layout.panel().stream()));
        LayoutFactory.addRow(
                form,
                "Heat-map rows",
                createChannelPicker(
                        "plot-rows",
                        createGroupingOptions("No heat map"),
                        PlotQuery::heatMapRows,
                        PlotQuery::withHeatMapRows,
                        _ -> Stream.empty()));
    }

    private void addAggregationPickers() {
        LayoutFactory.addRow(
                form,
                "Average over",
                ColumnMenus.createCheckList(
                        "plot-average",
                        "Seeds only",
                        model.state.map(PlotModel.State::varyingSettings),
                        query.map(PlotQuery::averageOver),
                        model::averageOver));
        Function<IntervalType, String> formatter = type -> StringUtils.capitalize(type.getTitle());
        MenuButton intervalMenu = ColumnMenus.createMenu(
                "plot-interval", query.map(PlotQuery::interval).map(formatter));
        for (IntervalType type : IntervalType.values()) {
            intervalMenu
                    .getItems()
                    .add(ControlFactory.createMenuItem(
                            formatter.apply(type), () -> model.updateQuery(current -> current.withInterval(type))));
        }
        LayoutFactory.addRow(form, "Interval", intervalMenu).disableProperty().bind(isHeatMap);
    }

    private void addCheckBoxes() {
        ObservableValue<PlotSpecification> specification = model.specification;
        addCheckBox(
                "plot-seeds",
                "Show each seed",
                specification.map(PlotSpecification::showsRuns),
                PlotSpecification::withRunsShown);
        addCheckBox(
                "plot-end-labels",
                "Label lines at their ends",
                specification.map(PlotSpecification::labelsLineEnds),
                PlotSpecification::withLineEndsLabelled);
        addCheckBox(
                "plot-log-x",
                "Logarithmic x-axis",
                Bindings.createBooleanBinding(
                        () -> specification
                                .getValue()
                                .xAxis()
                                .logarithmic()
                                .or(() -> model.state.get().figure().value().map(PlotFigure::isXLogarithmic))
                                .orElse(false),
                        specification,
                        model.state),
                (current, isSelected) ->
                        current.withXAxis(current.xAxis().withAutomaticRange().withLogarithmic(isSelected)));
        addCheckBox(
                "plot-log-y",
                "Logarithmic y-axis",
                specification.map(current -> current.yAxis().logarithmic().orElse(false)),
                (current, isSelected) ->
                        current.withYAxis(current.yAxis().withAutomaticRange().withLogarithmic(isSelected)));
    }

    private void addCheckBox(
            String id,
            String text,
            ObservableValue<Boolean> selected,
            BiFunction<PlotSpecification, Boolean, PlotSpecification> setter) {
        var checkBox = new CheckBox(text);
        checkBox.setId(id);
        selected.subscribe(checkBox::setSelected);
        checkBox.setOnAction(
                _ -> model.specification.set(setter.apply(model.specification.get(), checkBox.isSelected())));
        checkBox.disableProperty().bind(isHeatMap);
        getChildren().add(checkBox);
    }

    private ObservableValue<ColumnMenus.Options> createGroupingOptions(String emptyText) {
        return model.state.map(state -> new ColumnMenus.Options(emptyText, state.varyingSettings(), GROUPING_COLUMNS));
    }

    private MenuButton createChannelPicker(
            String id,
            ObservableValue<ColumnMenus.Options> options,
            Function<PlotQuery, Optional<Column>> getter,
            PlotModel.ChannelSetter setter,
            Function<PlotLayout, Stream<Column>> layoutGetter) {
        return ColumnMenus.createPicker(
                id,
                options,
                query.map(getter),
                model.state.map(state -> state.data().stream()
                        .flatMap(data -> layoutGetter.apply(data.layout()))
                        .toList()),
                column -> model.assignChannel(column, setter));
    }
}
