package capacitylab.ui.results.plot;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunTable;
import capacitylab.error.UserFacingException;
import capacitylab.figure.plot.AxisOptions;
import capacitylab.figure.plot.PlotFigure;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.io.json.JsonFiles;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import java.awt.geom.Point2D;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import tools.jackson.databind.node.ObjectNode;

/// Holds the choices of a plot, and recomputes it in the background while it is [#active].
final class PlotModel {
    /// The narrowest range of an axis, relative to the magnitude of its bounds.
    private static final double MIN_RELATIVE_RANGE = 1e-6;

    private static final double MAX_RANGE = 1e15;

    /// Everything that the pane shows.
    ///
    /// @param varyingSettings those that differ among `rows`, without the seed
    /// @param data present even without a figure if there is too much to draw, so that the pickers show the layout
    record State(
            List<RunTable.Row> rows,
            List<Column> varyingSettings,
            Optional<PlotData> data,
            Outcome<PlotFigure> figure,
            String caption) {
        /// Returns the plot with its runs fixed and its x-axis explicit, or empty if there is none.
        Optional<SavedPlot> toSavedPlot() {
            return figure.value().map(plot -> {
                PlotSpecification drawn = plot.getSpecification();
                Column x = plot.getData().layout().x();
                return SavedPlot.of(drawn.withQuery(drawn.query().withX(Optional.of(x))), rows);
            });
        }
    }

    final BooleanProperty active = new SimpleBooleanProperty();
    final ObjectProperty<PlotSpecification> specification =
            new SimpleObjectProperty<>(PlotSpecification.of(PlotQuery.DEFAULT));
    final ObjectProperty<State> state =
            new SimpleObjectProperty<>(new State(List.of(), List.of(), Optional.empty(), Outcome.ofMessage(""), ""));

    PlotModel(ObservableValue<List<RunTable.Row>> rows, InputStore inputStore, NotificationModel notifications) {
        // The store's own reader would reject the fields that a specification omits.
        inputStore.bind(
                "results.plot",
                ObjectNode.class,
                () -> JsonFiles.MAPPER.valueToTree(removeZoom(specification.get())),
                tree -> specification.set(JsonFiles.bindTree(tree, PlotSpecification.class)),
                specification);
        // Other runs may get another automatic x-axis, to which the range does not apply.
        state.map(current -> current.data.map(data -> data.layout().x())).subscribe((_, _) -> {
            if (specification.get().query().x().isEmpty()) {
                resetZoom();
            }
        });
        var executor = BackgroundExecutor.createSerial(notifications::showError);
        Stream.<ObservableValue<?>>of(active, rows, specification)
                .forEach(input -> input.subscribe((_, _) -> {
                    if (active.get()) {
                        List<RunTable.Row> currentRows = rows.getValue();
                        PlotSpecification currentSpecification = specification.get();
                        State previousState = state.get();
                        executor.runLatest(
                                () -> computeState(currentRows, currentSpecification, previousState), state::set);
                    }
                }));
    }

    /// Applies `change` to the query. An axis that then shows another column gets its automatic range and scale.
    void updateQuery(UnaryOperator<PlotQuery> change) {
        PlotSpecification current = specification.get();
        PlotQuery query = change.apply(current.query());
        boolean keepsKind = query.heatMapRows().equals(current.query().heatMapRows());
        specification.set(current.withQuery(query)
                .withXAxis(
                        query.x().equals(current.query().x())
                                ? current.xAxis().withAutomaticRange()
                                : AxisOptions.AUTOMATIC)
                .withYAxis(
                        keepsKind
                                        && query.y()
                                                .getFirst()
                                                .equals(current.query().y().getFirst())
                                ? current.yAxis().withAutomaticRange()
                                : AxisOptions.AUTOMATIC));
    }

    /// Shows `column` in the channel that `setter` sets. It leaves the other channels, and is not averaged over.
    void assignChannel(Optional<Column> column, ChannelSetter setter) {
        updateQuery(query -> setter.setChannel(
                releaseChannels(query, column.stream().toList())
                        .withAverageOver(query.averageOver().stream()
                                .filter(other -> !column.equals(Optional.of(other)))
                                .toList()),
                column));
    }

    /// Averages over `settings`, which leave the channels that they were chosen for.
    void averageOver(List<Column> settings) {
        updateQuery(query -> releaseChannels(query, settings).withAverageOver(settings));
    }

    /// Returns the metrics that can share an axis with `metric`: the other accuracy, or the other loss.
    static List<Column> listCompanionMetrics(Column metric) {
        return Stream.of(
                        List.of(Columns.TRAIN_ACCURACY, Columns.TEST_ACCURACY),
                        List.of(Columns.TRAIN_LOSS, Columns.TEST_LOSS))
                .filter(metrics -> metrics.contains(metric))
                .flatMap(List::stream)
                .filter(other -> !other.equals(metric))
                .toList();
    }

    /// Limits the axes to the rectangle between two opposite corners, in the axes' units. A rectangle that is
    /// degenerate or wider than [#MAX_RANGE] is ignored.
    void zoomTo(Point2D first, Point2D second) {
        if (isUsableRange(first.getX(), second.getX()) && isUsableRange(first.getY(), second.getY())) {
            PlotSpecification current = specification.get();
            specification.set(current.withXAxis(current.xAxis()
                            .withRange(Math.min(first.getX(), second.getX()), Math.max(first.getX(), second.getX())))
                    .withYAxis(current.yAxis()
                            .withRange(Math.min(first.getY(), second.getY()), Math.max(first.getY(), second.getY()))));
        }
    }

    void resetZoom() {
        specification.set(removeZoom(specification.get()));
    }

    ObservableValue<Boolean> zoomedProperty() {
        return specification.map(current -> !current.equals(removeZoom(current)));
    }

    /// Returns every choice to its default.
    void resetChoices() {
        specification.set(PlotSpecification.of(PlotQuery.DEFAULT));
    }

    /// One of the methods of [PlotQuery] that set a channel.
    @FunctionalInterface
    interface ChannelSetter {
        PlotQuery setChannel(PlotQuery query, Optional<Column> column);
    }

    private static PlotQuery releaseChannels(PlotQuery query, List<Column> columns) {
        UnaryOperator<Optional<Column>> release = channel -> channel.filter(column -> !columns.contains(column));
        return query.withX(release.apply(query.x()))
                .withColor(release.apply(query.color()))
                .withStyle(release.apply(query.style()))
                .withPanel(release.apply(query.panel()))
                .withHeatMapRows(release.apply(query.heatMapRows()));
    }

    private static boolean isUsableRange(double first, double second) {
        return Math.abs(first - second) < MAX_RANGE
                && Math.abs(first - second) > MIN_RELATIVE_RANGE * Math.max(Math.abs(first), Math.abs(second));
    }

    private static PlotSpecification removeZoom(PlotSpecification specification) {
        return specification
                .withXAxis(specification.xAxis().withAutomaticRange())
                .withYAxis(specification.yAxis().withAutomaticRange());
    }

    /// Computes the plot of `rows`. The numbers of `previousState` are reused if only the drawing has changed.
    @SuppressWarnings("ReferenceEquality") // A list of rows is immutable, and is replaced when the runs change.
    private static State computeState(List<RunTable.Row> rows, PlotSpecification specification, State previousState) {
        Outcome<PlotData> data = Outcome.compute(() -> {
            if (rows.isEmpty()) {
                throw new UserFacingException(
                        "There are no runs to plot. Remove a filter, or train on the Bench or in a study");
            }
            return previousState
                    .data
                    .filter(previous ->
                            previousState.rows == rows && previous.query().equals(specification.query()))
                    .orElseGet(() -> PlotData.compute(rows, specification.query()));
        });
        Outcome<PlotFigure> figure = data.computeNext(numbers -> new PlotFigure(numbers, specification));
        return new State(
                rows,
                ColumnMenus.listVaryingSettings(rows),
                data.value(),
                figure,
                figure.value().map(PlotFigure::createCaption).orElse(""));
    }
}
