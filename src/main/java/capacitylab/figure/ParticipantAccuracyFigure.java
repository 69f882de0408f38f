package capacitylab.figure;

import capacitylab.chart.FigureTheme;
import capacitylab.chart.IntervalPlotFigure;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.LegendBuilder;
import capacitylab.chart.PlotPanel;
import capacitylab.human.AnalysisReport;
import capacitylab.human.GroupAnalysis;
import capacitylab.io.csv.ExportTable;
import capacitylab.stats.IntervalType;
import capacitylab.stats.SampleAtX;
import java.awt.Color;
import java.awt.geom.Point2D;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.statistics.descriptive.Quantile;
import org.jfree.chart.annotations.XYBoxAnnotation;
import org.jfree.chart.annotations.XYLineAnnotation;
import org.jfree.chart.ui.Layer;

/// Box plots of accuracy in the second half of training and in the test, with a dot for each participant, as in the
/// paper's Figure 2.
public final class ParticipantAccuracyFigure extends IntervalPlotFigure {
    private static final int TRAINING_COLOUR_INDEX = 0;
    private static final int TEST_COLOUR_INDEX = 2;
    private static final double BOX_HALF_WIDTH = 0.15;

    private final GroupAnalysis analysis;

    /// Creates a figure with two boxes for each group.
    ///
    /// @param analysis an analysis with at least one group
    public ParticipantAccuracyFigure(GroupAnalysis analysis) {
        super(IntervalType.CONFIDENCE, "participants");
        this.analysis = analysis;
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        var panel = new PlotPanel(theme, "", "", "Accuracy (%)")
                .usePercentAxis()
                .addReferenceLine(100 * GroupAnalysis.CHANCE_ACCURACY);
        var tickLabels = new TreeMap<Double, String>();
        for (int i = 0; i < analysis.groups().size(); i++) {
            GroupAnalysis.Group group = analysis.groups().get(i);
            tickLabels.put((double) i, formatGroupName(analysis, group));
            addBoxPlot(
                    panel,
                    i - 1.25 * BOX_HALF_WIDTH,
                    group.secondHalfAccuracies(),
                    theme.getSeriesColour(TRAINING_COLOUR_INDEX));
            addBoxPlot(
                    panel, i + 1.25 * BOX_HALF_WIDTH, group.testAccuracies(), theme.getSeriesColour(TEST_COLOUR_INDEX));
        }
        panel.setTickLabels(tickLabels).setXRange(-0.5, tickLabels.size() - 0.5);
        return List.of(new IntervalPlotPanel(panel, interval, false, 100));
    }

    @Override
    protected void addExtraLegendEntries(LegendBuilder legend) {
        legend.addPatchEntry("Second half of training", theme.getSeriesColour(TRAINING_COLOUR_INDEX))
                .addPatchEntry("Test", theme.getSeriesColour(TEST_COLOUR_INDEX))
                .addChanceEntry();
    }

    @Override
    protected String createCaption() {
        return "A dot is a participant; a box spans the quartiles, with the median; whiskers reach the furthest within 1.5 boxes. "
                + describeProtocols(analysis);
    }

    @Override
    public ExportTable toTable() {
        return new AnalysisReport(analysis).toTable();
    }

    /// Returns the label of `group`, with its protocol's number if the analysis has several protocols.
    static String formatGroupName(GroupAnalysis analysis, GroupAnalysis.Group group) {
        List<String> versions = listProtocolVersions(analysis);
        return group.protocol().getStimuliTitle()
                + (versions.size() > 1
                        ? " [" + (versions.indexOf(group.protocol().describeVersion()) + 1) + "]"
                        : "") + ", n = " + group.participants().size();
    }

    static String describeProtocols(GroupAnalysis analysis) {
        List<String> versions = listProtocolVersions(analysis);
        return IntStream.range(0, versions.size())
                        .mapToObj(i -> (versions.size() > 1 ? "[" + (i + 1) + "] " : "")
                                + StringUtils.capitalize(versions.get(i)) + ".")
                        .collect(Collectors.joining(" "))
                + (analysis.exclusions().isEmpty()
                        ? ""
                        : " Left out as unfinished or unreadable: "
                                + analysis.exclusions().size() + ".");
    }

    private static List<String> listProtocolVersions(GroupAnalysis analysis) {
        return analysis.groups().stream()
                .map(group -> group.protocol().describeVersion())
                .distinct()
                .toList();
    }

    private void addBoxPlot(PlotPanel panel, double x, SampleAtX accuracies, Color colour) {
        double[] values = Arrays.stream(accuracies.toArray())
                .map(value -> 100 * value)
                .sorted()
                .toArray();
        double[] quartiles =
                Quantile.withDefaults().with(Quantile.EstimationMethod.HF7).evaluate(values.clone(), 0.25, 0.5, 0.75);
        double maxWhiskerLength = 1.5 * (quartiles[2] - quartiles[0]);
        double[] inliers = Arrays.stream(values)
                .filter(value -> value >= quartiles[0] - maxWhiskerLength && value <= quartiles[2] + maxWhiskerLength)
                .toArray();
        Stream.of(
                        new XYBoxAnnotation(
                                x - BOX_HALF_WIDTH,
                                quartiles[0],
                                x + BOX_HALF_WIDTH,
                                quartiles[2],
                                theme.createThinStroke(),
                                colour,
                                FigureTheme.applyOpacity(colour, FigureTheme.BAND_OPACITY)),
                        new XYLineAnnotation(
                                x - BOX_HALF_WIDTH,
                                quartiles[1],
                                x + BOX_HALF_WIDTH,
                                quartiles[1],
                                theme.createLineStroke(false, false),
                                colour),
                        new XYLineAnnotation(
                                x,
                                Math.min(inliers[0], quartiles[0]),
                                x,
                                quartiles[0],
                                theme.createThinStroke(),
                                colour),
                        new XYLineAnnotation(
                                x,
                                quartiles[2],
                                x,
                                Math.max(inliers[inliers.length - 1], quartiles[2]),
                                theme.createThinStroke(),
                                colour))
                .forEach(annotation -> panel.getRenderer().addAnnotation(annotation, Layer.BACKGROUND));
        // Offsets in steps of the golden ratio distribute equal scores evenly across the box.
        List<Point2D> dots = IntStream.range(0, values.length)
                .<Point2D>mapToObj(i ->
                        new Point2D.Double(x + 1.5 * BOX_HALF_WIDTH * ((0.5 + 0.618 * i) % 1 - 0.5), values[i]))
                .toList();
        panel.getRenderer()
                .setSeriesLinesVisible(panel.addLine(dots, colour, theme.createThinStroke(), true, ""), false);
    }
}
