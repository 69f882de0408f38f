package capacitylab.figure;

import capacitylab.chart.Figure;
import capacitylab.chart.FigureContent;
import capacitylab.chart.FigureTheme;
import capacitylab.evaluation.InspectionResult;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import java.util.List;
import java.util.stream.IntStream;

/// A confusion matrix of labels against predictions, shaded by the fraction of each label's images.
record ConfusionMatrixFigure(InspectionResult.ConfusionMatrix confusion, String caption) implements Figure {
    @Override
    public FigureContent createContent(FigureTheme theme) {
        List<int[]> cells = listNonEmptyCells();
        int imageCount = cells.stream().mapToInt(cell -> cell[2]).sum();
        int correctCount = cells.stream()
                .filter(cell -> cell[0] == cell[1])
                .mapToInt(cell -> cell[2])
                .sum();
        return FigureContent.createSinglePanel(
                theme,
                new ConfusionMatrixPanel(theme, confusion)
                        .withColourBar(theme, "Share of the label's images (%)", 0, 100),
                "%s The first %s %s images, %s correct."
                        .formatted(
                                caption,
                                TextFormats.formatCount(imageCount),
                                confusion.split().getKeyword(),
                                TextFormats.formatPercent((double) correctCount / imageCount)));
    }

    @Override
    public ExportTable toTable() {
        List<String> classNames = confusion.classes();
        return new ExportTable(
                List.of("source", "split", "label", "answer", "images"),
                listNonEmptyCells().stream()
                        .map(cell -> List.<Object>of(
                                caption,
                                confusion.split().getKeyword(),
                                classNames.get(cell[0]),
                                classNames.get(cell[1]),
                                cell[2]))
                        .toList());
    }

    /// Returns the label, prediction and count of each non-empty cell.
    private List<int[]> listNonEmptyCells() {
        List<List<Integer>> counts = confusion.counts();
        return IntStream.range(0, counts.size())
                .boxed()
                .flatMap(label -> IntStream.range(0, counts.size())
                        .filter(prediction -> counts.get(label).get(prediction) > 0)
                        .mapToObj(prediction ->
                                new int[] {label, prediction, counts.get(label).get(prediction)}))
                .toList();
    }
}
