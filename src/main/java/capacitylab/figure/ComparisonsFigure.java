package capacitylab.figure;

import capacitylab.chart.Figure;
import capacitylab.chart.FigureContent;
import capacitylab.chart.FigureTheme;
import capacitylab.io.csv.ExportTable;
import capacitylab.run.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jfree.chart.plot.XYPlot;

/// The learning curves of several comparisons from the Bench view. Each comparison has its own panels and caption
/// line, prefixed with its number.
public final class ComparisonsFigure implements Figure {
    private final SortedMap<Integer, LearningCurvesFigure> curvesByNumber = new TreeMap<>();
    private final List<RunResult> allRuns;

    /// Creates a figure of `metric` for each comparison.
    ///
    /// @param runsByNumber at least one comparison, each with at least one run
    public ComparisonsFigure(SortedMap<Integer, List<RunResult>> runsByNumber, CurveMetric metric) {
        runsByNumber.forEach(
                (number, runs) -> curvesByNumber.put(number, new LearningCurvesFigure(runs, List.of(), metric)));
        allRuns = runsByNumber.values().stream().flatMap(List::stream).toList();
    }

    @Override
    public FigureContent createContent(FigureTheme theme) {
        List<XYPlot> plots = curvesByNumber.entrySet().stream()
                .flatMap(entry -> entry.getValue().createPlots(theme, formatPrefix(entry.getKey())).stream())
                .toList();
        String caption = curvesByNumber.entrySet().stream()
                .map(entry -> formatPrefix(entry.getKey()) + entry.getValue().createCaption())
                .collect(Collectors.joining("\n"));
        return LearningCurvesFigure.createContent(theme, plots, allRuns, caption);
    }

    @Override
    public ExportTable toTable() {
        var columns = new ArrayList<>(List.of("comparison"));
        var rows = new ArrayList<List<Object>>();
        curvesByNumber.forEach((number, curves) -> {
            ExportTable table = curves.toTable();
            if (columns.size() == 1) {
                columns.addAll(table.columns());
            }
            table.rows()
                    .forEach(row -> rows.add(
                            Stream.concat(Stream.of(number), row.stream()).toList()));
        });
        return new ExportTable(columns, rows);
    }

    private static String formatPrefix(int number) {
        return "#" + number + ": ";
    }
}
