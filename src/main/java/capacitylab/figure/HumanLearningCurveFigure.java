package capacitylab.figure;

import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.IntervalPlotFigure;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.PlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.format.TextFormats;
import capacitylab.human.GroupAnalysis;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.Protocol;
import capacitylab.stats.IntervalType;
import java.awt.Color;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Accuracy in each round of trials, for participants and for the yoked networks that received their trials.
public final class HumanLearningCurveFigure extends IntervalPlotFigure {
    private record Curve(
            String name,
            Function<FigureTheme, Color> colourSelector,
            PlotSeries.Style style,
            List<ParticipantRecord> learners) {}

    private final List<Curve> curves;
    private final String caption;

    private HumanLearningCurveFigure(IntervalType interval, String replicateName, List<Curve> curves, String caption) {
        super(interval, replicateName);
        this.curves = curves;
        this.caption = "A point is one round through the images, without excluded trials; the lone point is the test. "
                + caption;
    }

    /// Returns a figure with one curve for each group.
    ///
    /// @param analysis an analysis with at least one group
    public static Figure createForGroups(GroupAnalysis analysis) {
        var curves = new ArrayList<Curve>();
        for (GroupAnalysis.Group group : analysis.groups()) {
            long sameConditionCount = curves.stream()
                    .filter(curve -> curve.learners.getFirst().getProtocol().getCondition()
                            == group.protocol().getCondition())
                    .count();
            curves.add(new Curve(
                    ParticipantAccuracyFigure.formatGroupName(analysis, group),
                    contentTheme -> FigureTheme.darkenColour(
                            contentTheme.getConditionColour(group.protocol().getCondition(), false),
                            sameConditionCount),
                    PlotSeries.Style.SOLID,
                    group.participants()));
        }
        return new HumanLearningCurveFigure(
                IntervalType.CONFIDENCE, "participants", curves, ParticipantAccuracyFigure.describeProtocols(analysis));
    }

    /// Returns a figure that compares `participant` with the yoked networks.
    public static Figure createForParticipant(ParticipantRecord participant, YokedNetwork.Result yokedResult) {
        Protocol protocol = participant.getProtocol();
        Stream<Curve> candidateCurves = Stream.of(
                new Curve(
                        "You (" + participant.getId() + ")",
                        contentTheme -> contentTheme.getConditionColour(protocol.getCondition(), false),
                        PlotSeries.Style.SOLID,
                        List.of(participant)),
                new Curve(
                        "Network, " + yokedResult.noise().describeLevels(),
                        FigureTheme::getTextColour,
                        PlotSeries.Style.DASHED,
                        yokedResult.networks()));
        return new HumanLearningCurveFigure(
                IntervalType.RANGE,
                "networks",
                candidateCurves.filter(curve -> !curve.learners.isEmpty()).toList(),
                "%s, %s. The mean of %s without batch norm, which learn from one trial at a time.%s"
                        .formatted(
                                protocol.getStimuliTitle(),
                                protocol.describeVersion(),
                                TextFormats.formatQuantity(
                                        yokedResult.networks().size(), "classroom network"),
                                yokedResult.divergedCount() == 0
                                        ? ""
                                        : " Left out as diverged: " + yokedResult.divergedCount() + "."));
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        int trialCount = curves.stream()
                .mapToInt(curve -> curve.learners.getFirst().getProtocol().getTrialCount())
                .max()
                .orElseThrow();
        var panel = new IntervalPlotPanel(
                new PlotPanel(theme, "", "Trial", "Accuracy (%)")
                        .usePercentAxis()
                        .addReferenceLine(100 * GroupAnalysis.CHANCE_ACCURACY)
                        .setXRange(0, trialCount),
                interval,
                false,
                100);
        for (Curve curve : curves) {
            Protocol protocol = curve.learners.getFirst().getProtocol();
            ParticipantRecord.computeLearningCurve(curve.learners).stream()
                    .collect(Collectors.partitioningBy(point -> point.x() == protocol.getTrialCount()))
                    .values()
                    .forEach(points -> panel.addSeries(
                            new PlotSeries(curve.name, curve.colourSelector.apply(theme), "", curve.style, points)));
        }
        return List.of(panel);
    }

    @Override
    protected String createCaption() {
        return caption;
    }
}
