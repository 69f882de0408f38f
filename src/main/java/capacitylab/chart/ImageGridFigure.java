package capacitylab.chart;

import capacitylab.io.csv.ExportTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// A figure with rows of labelled thumbnails.
public record ImageGridFigure(String caption, List<Row> rows) implements Figure {
    private static final int MIN_COLUMN_COUNT = 8;

    /// One row of thumbnails.
    ///
    /// @param title drawn above the row; empty if the row continues the previous one
    public record Row(String title, List<LabelledThumbnail> thumbnails) {}

    /// Splits `thumbnails` into rows of `columnCount`. Only the first row has the title.
    public static List<Row> splitIntoRows(String title, List<LabelledThumbnail> thumbnails, int columnCount) {
        return IntStream.range(0, Math.ceilDiv(thumbnails.size(), columnCount))
                .mapToObj(i -> new Row(
                        i == 0 ? title : "",
                        thumbnails.subList(i * columnCount, Math.min(thumbnails.size(), (i + 1) * columnCount))))
                .toList();
    }

    @Override
    public FigureContent createContent(FigureTheme theme) {
        int columnCount = Math.max(
                MIN_COLUMN_COUNT,
                rows.stream().mapToInt(row -> row.thumbnails.size()).max().orElse(0));
        var sections = new ArrayList<Row>();
        for (Row row : rows) {
            if (sections.isEmpty() || !row.title.isEmpty()) {
                sections.add(new Row(row.title, new ArrayList<>()));
            }
            sections.getLast().thumbnails.addAll(row.thumbnails);
        }
        return new FigureContent(
                sections.stream()
                        .<Panel>map(
                                section -> new ThumbnailPanel(theme, section.title, section.thumbnails, columnCount))
                        .toList(),
                1,
                new LegendBuilder(theme),
                caption);
    }

    @Override
    public ExportTable toTable() {
        var tableRows = new ArrayList<List<Object>>();
        for (Row row : rows) {
            for (int index = 0; index < row.thumbnails.size(); index++) {
                LabelledThumbnail thumbnail = row.thumbnails.get(index);
                float[] values = thumbnail.getValues();
                for (int pixel = 0; pixel < values.length / 3; pixel++) {
                    tableRows.add(List.of(
                            caption,
                            row.title,
                            index,
                            thumbnail.getLabel(),
                            pixel / thumbnail.getImageSize(),
                            pixel % thumbnail.getImageSize(),
                            values[3 * pixel],
                            values[3 * pixel + 1],
                            values[3 * pixel + 2]));
                }
            }
        }
        return new ExportTable(
                List.of("source", "kind", "image", "label", "y", "x", "red", "green", "blue"), tableRows);
    }
}
