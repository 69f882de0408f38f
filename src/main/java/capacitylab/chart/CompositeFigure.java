package capacitylab.chart;

import capacitylab.io.csv.ExportTable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Several figures arranged as one, with the parts lettered a, b, c. If all parts have the same legend, it is drawn
/// once; otherwise each part has its own below it.
///
/// @param parts at least one figure
public record CompositeFigure(List<Figure> parts) implements Figure {
    public CompositeFigure {
        if (parts.isEmpty()) {
            throw new IllegalArgumentException("parts is empty");
        }
        parts = List.copyOf(parts);
    }

    @Override
    public FigureContent createContent(FigureTheme theme) {
        List<FigureContent> contents =
                parts.stream().map(part -> part.createContent(theme)).toList();
        boolean sharesLegend = contents.stream()
                .allMatch(content ->
                        content.legend().hasSameEntries(contents.getFirst().legend()));
        LegendPosition partLegendPosition = sharesLegend ? LegendPosition.HIDDEN : LegendPosition.BELOW;
        return new FigureContent(
                contents.stream()
                        .<Panel>map(content -> new GridPanel(theme, content, partLegendPosition, false))
                        .toList(),
                PanelGrid.countColumns(parts.size()),
                sharesLegend ? contents.getFirst().legend() : new LegendBuilder(theme),
                IntStream.range(0, parts.size())
                        .mapToObj(i -> "(" + GridPanel.formatLetter(i) + ") "
                                + contents.get(i).caption())
                        .collect(Collectors.joining(" ")),
                true);
    }

    /// Returns the rows of all parts, with each part's letter in the first column. A cell is empty if its part lacks
    /// that column.
    @Override
    public ExportTable toTable() {
        List<ExportTable> tables = parts.stream().map(Figure::toTable).toList();
        var columns = new LinkedHashSet<String>();
        tables.forEach(table -> columns.addAll(table.columns()));
        var rows = new ArrayList<List<Object>>();
        for (int i = 0; i < tables.size(); i++) {
            List<Integer> sourceIndices =
                    columns.stream().map(tables.get(i).columns()::indexOf).toList();
            for (List<Object> row : tables.get(i).rows()) {
                rows.add(Stream.concat(
                                Stream.of(GridPanel.formatLetter(i)),
                                sourceIndices.stream().map(index -> index < 0 ? "" : row.get(index)))
                        .toList());
            }
        }
        return new ExportTable(
                Stream.concat(Stream.of("part"), columns.stream()).toList(), rows);
    }
}
