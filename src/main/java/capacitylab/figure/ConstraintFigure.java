package capacitylab.figure;

import capacitylab.analysis.results.ConstraintResult;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.LegendBuilder;
import capacitylab.chart.PlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.data.Condition;
import capacitylab.experiment.Constraint;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.io.csv.ExportTable;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.IntervalType;
import capacitylab.stats.SampleAtX;
import java.awt.Color;
import java.awt.Shape;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jfree.chart.util.ShapeUtils;

/// Training accuracy on shuffled labels against that on random pixels, with one trajectory for each [Constraint].
final class ConstraintFigure extends StudyFigure {
    /// People's mean test accuracies in the paper's human experiment, in percent.
    private static final Point2D PEOPLE = new Point2D.Double(52.9, 89.5);

    /// The end of the x-axis, in percent, which leaves room for the label of a point at 100.
    private static final double MAX_X = 107;

    private static final double SINGLE_PANEL_HEIGHT_FACTOR = 1.5;
    private static final int INTERVAL_OPACITY = 0x80;

    private final List<ConstraintResult> results;
    private final Set<Setting<?>> headingSettings;

    ConstraintFigure(ExperimentSnapshot snapshot) {
        super(snapshot);
        results = ConstraintResult.collectResults(snapshot);
        headingSettings = RunGrouping.findVaryingSettings(plannedRuns);
        headingSettings.removeAll(getPlottedSettings());
    }

    @Override
    Set<Setting<?>> getPlottedSettings() {
        return Stream.of(Constraint.values()).map(Constraint::getSetting).collect(Collectors.toSet());
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        return plannedRuns.stream()
                .filter(run -> run.getCondition() == Condition.SHUFFLED_LABELS)
                .collect(Collectors.toMap(this::formatHeading, run -> run, (first, _) -> first, LinkedHashMap::new))
                .values()
                .stream()
                .map(this::createPanel)
                .toList();
    }

    @Override
    protected void addExtraLegendEntries(LegendBuilder legend) {
        plannedRuns.stream()
                .flatMap(run -> Constraint.findEnabled(run).stream())
                .sorted()
                .forEach(constraint ->
                        legend.addLineEntry(constraint.getTitle(), getColour(constraint), PlotSeries.Style.SOLID));
        legend.addLineEntry("Equal", theme.getMutedColour(), theme.createThinStroke())
                .addMarkerEntry("People (another task)", theme.getTextColour(), createPeopleMarker())
                .addChanceEntry();
    }

    @Override
    String createCaptionNotes() {
        return " Each line starts without a constraint and applies one at the labelled levels. A point is the last epoch's training accuracy"
                + (results.stream()
                                .anyMatch(result ->
                                        result.shuffledLabels().values().size() > 1)
                        ? ", and its bars are the " + interval.getTitle() + " over seeds."
                        : ".")
                + " People (Tsvetkov et al., 2023) did another task: they were tested on 20 images in two categories, where chance is 50 %, so only their side of the diagonal is comparable.";
    }

    @Override
    protected double getHeightFactor(int panelCount) {
        return panelCount > 1 ? 1 : SINGLE_PANEL_HEIGHT_FACTOR;
    }

    @Override
    public ExportTable toTable() {
        var columns = new ArrayList<>(List.of("panel", "constraint", "level"));
        Stream.of("shuffled_labels", "random_pixels", "natural")
                .forEach(name -> columns.addAll(List.of(name, name + "_low", name + "_high")));
        columns.addAll(List.of("interval", "n"));
        return new ExportTable(columns, results.stream().map(this::createRow).toList());
    }

    private List<Object> createRow(ConstraintResult result) {
        var row = new ArrayList<Object>(List.of(
                formatHeading(result.settings()),
                result.findConstraint().map(Constraint::getTitle).orElse("None"),
                result.formatLevel()));
        for (Optional<SampleAtX> sample :
                List.of(Optional.of(result.shuffledLabels()), Optional.of(result.randomPixels()), result.natural())) {
            Optional<IntervalType.Bounds> bounds = sample.flatMap(interval::computeBounds);
            row.add(sample.<Object>map(SampleAtX::computeMean).orElse(""));
            row.add(bounds.<Object>map(IntervalType.Bounds::low).orElse(""));
            row.add(bounds.<Object>map(IntervalType.Bounds::high).orElse(""));
        }
        row.addAll(List.of(interval.getTitle(), result.shuffledLabels().values().size()));
        return row;
    }

    private String formatHeading(RunSettings run) {
        return RunGrouping.describeSettings(run, headingSettings);
    }

    /// Returns the panel of the runs that have the same heading as `run`.
    private IntervalPlotPanel createPanel(RunSettings run) {
        String heading = formatHeading(run);
        IntervalPlotPanel intervalPanel = createAccuracyPanel(run, heading, "Random pixels (%)", "Shuffled labels (%)");
        PlotPanel panel = intervalPanel.getPlotPanel().setXRange(0, MAX_X);
        panel.addVerticalReferenceLine(100.0 / snapshot.getClassCount(run));
        panel.addLine(
                List.of(toPoint(0, 0), toPoint(1, 1)), theme.getMutedColour(), theme.createThinStroke(), false, "");
        List<ConstraintResult> panelResults = results.stream()
                .filter(result -> formatHeading(result.settings()).equals(heading))
                .toList();
        for (Constraint constraint : Constraint.values()) {
            List<Point2D> trajectory = panelResults.stream()
                    .filter(result -> result.findConstraint().orElse(constraint) == constraint)
                    .map(ConstraintFigure::toMeanPoint)
                    .toList();
            panel.addLine(
                    trajectory,
                    getColour(constraint),
                    theme.createLineStroke(false, false),
                    true,
                    constraint.getTitle());
        }
        panelResults.forEach(result -> addResult(panel, result));
        int peopleIndex =
                panel.addLine(List.of(PEOPLE), theme.getTextColour(), theme.createThinStroke(), true, "People");
        panel.getRenderer().setSeriesShape(peopleIndex, createPeopleMarker());
        return intervalPanel;
    }

    /// Adds the marker, the label, the interval's bars and, if requested, the seeds' dots of `result`.
    private void addResult(PlotPanel panel, ConstraintResult result) {
        Color colour = result.findConstraint().map(ConstraintFigure::getColour).orElse(theme.getMutedColour());
        Color faintColour = FigureTheme.applyOpacity(colour, INTERVAL_OPACITY);
        SampleAtX x = result.randomPixels();
        SampleAtX y = result.shuffledLabels();
        Stream.of(
                        interval.computeBounds(x)
                                .map(bounds -> List.of(
                                        toPoint(bounds.low(), y.computeMean()),
                                        toPoint(bounds.high(), y.computeMean()))),
                        interval.computeBounds(y)
                                .map(bounds -> List.of(
                                        toPoint(x.computeMean(), bounds.low()),
                                        toPoint(x.computeMean(), bounds.high()))))
                .flatMap(Optional::stream)
                .forEach(bar -> panel.addLine(bar, faintColour, theme.createLineStroke(false, true), false, ""));
        if (options.get(Settings.SHOW_SEEDS)) {
            panel.addDots(
                    IntStream.range(0, x.values().size())
                            .mapToObj(index ->
                                    toPoint(x.values().get(index), y.values().get(index)))
                            .toList(),
                    colour);
        }
        panel.addLine(List.of(toMeanPoint(result)), colour, theme.createThinStroke(), true, result.formatLevel());
        panel.addLabel(toMeanPoint(result), " " + result.formatLevel(), colour);
    }

    private Shape createPeopleMarker() {
        return ShapeUtils.createDiamond(theme.getFontSize() / 2.5f);
    }

    private static Point2D toMeanPoint(ConstraintResult result) {
        return toPoint(
                result.randomPixels().computeMean(), result.shuffledLabels().computeMean());
    }

    private static Point2D toPoint(double randomPixelAccuracy, double shuffledLabelAccuracy) {
        return new Point2D.Double(100 * randomPixelAccuracy, 100 * shuffledLabelAccuracy);
    }

    /// Returns a colour-blind-safe colour that no condition has in other figures.
    private static Color getColour(Constraint constraint) {
        return new Color(
                switch (constraint) {
                    case HIDDEN_NOISE -> 0x332288;
                    case INPUT_NOISE -> 0xD55E00;
                    case INPUT_BLUR -> 0x3C9DD0;
                    case WEIGHT_DECAY -> 0x999933;
                    case AUGMENTATION -> 0xCC5FA0;
                });
    }
}
