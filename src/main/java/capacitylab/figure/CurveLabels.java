package capacitylab.figure;

import capacitylab.chart.FigureTheme;
import capacitylab.figure.plot.LineEndLabels;
import capacitylab.network.Bottleneck;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import java.awt.geom.Point2D;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;

/// Creates the labels at the ends of learning curves. They are short, because the legend has the full names.
final class CurveLabels {
    private CurveLabels() {}

    /// Returns a label for each line of `runs`. The seeds of a condition share one, at the end of the first one's line.
    static List<LineEndLabels.Label> createLabels(FigureTheme theme, List<RunResult> runs, CurveMetric metric) {
        Map<String, LineEndLabels.Label> labelsByText = new LinkedHashMap<>();
        for (RunResult run : runs) {
            for (CurveMetric lineMetric : metric.listLineMetrics()) {
                List<Point2D> points = lineMetric.computeCurve(run);
                if (LearningCurvesFigure.isDrawn(run) && !points.isEmpty()) {
                    RunSettings settings = run.getSettings();
                    String text =
                            formatLabel(settings, lineMetric != metric && lineMetric == CurveMetric.TEST_ACCURACY);
                    labelsByText.putIfAbsent(
                            text,
                            new LineEndLabels.Label(
                                    text,
                                    theme.getConditionColour(settings.getCondition(), false),
                                    points.getLast().getY()));
                }
            }
        }
        return List.copyOf(labelsByText.values());
    }

    /// Returns a text such as "Shuffled" or, for the test accuracy with a bottleneck of 8, "Shuffled (8), test".
    private static String formatLabel(RunSettings settings, boolean namesTest) {
        Bottleneck bottleneck = settings.getBottleneck();
        return StringUtils.substringBefore(settings.getCondition().getTitle(), " ")
                + (bottleneck.isEnabled() ? " (" + bottleneck + ")" : "")
                + (namesTest ? ", test" : "");
    }
}
