package capacitylab.figure;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.analysis.replication.PublishedResults;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.figure.plot.AxisOptions;
import capacitylab.figure.plot.PlotFigure;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.format.TextFormats;
import capacitylab.run.RunResult;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jfree.chart.plot.XYPlot;

/// A study's figure that is a [PlotQuery] over its runs, with a published curve in each panel.
final class SpecifiedStudyFigure extends StudyFigure {
    /// @param publishedSource the caption's name for the origin of `published`
    private record Design(
            PlotQuery query,
            String xLabel,
            String yLabel,
            String notes,
            List<SampleAtX> published,
            String publishedSource) {}

    private final Design design;
    private final Optional<PlotData> data;

    private SpecifiedStudyFigure(ExperimentSnapshot snapshot, List<RunResult> results, Design design) {
        super(snapshot);
        this.design = design;
        data = PlotData.computeIfAny(RunTable.createRows(results), design.query.withInterval(interval));
    }

    /// Returns training and test accuracy on each diet, as in Figure 1 of Mehrer et al. (2017).
    ///
    /// @param runsWithCurves the runs, with all their metrics records
    static StudyFigure createDietFigure(ExperimentSnapshot snapshot, List<RunResult> runsWithCurves) {
        PlotQuery query = PlotQuery.DEFAULT
                .withX(Optional.of(Columns.EPOCH))
                .withY(List.of(Columns.TRAIN_ACCURACY, Columns.TEST_ACCURACY))
                .withColor(Optional.of(Columns.getForSetting(Settings.DIET)));
        String notes = " The last test is on the whole test set, and earlier ones on 500 images.";
        return new SpecifiedStudyFigure(
                snapshot, runsWithCurves, new Design(query, "Epoch", "Accuracy (%)", notes, List.of(), ""));
    }

    /// Returns accuracy on the training images against the fraction of their values that is replaced, as in the paper's
    /// appendix B.
    static StudyFigure createPerturbedFigure(ExperimentSnapshot snapshot) {
        List<String> levels = snapshot.experiment().parseOptions().get(Settings.REPLACED).stream()
                .map(TextFormats::formatNumber)
                .toList();
        PlotQuery query = PlotQuery.DEFAULT
                .withX(Optional.of(Columns.LEVEL))
                .withY(List.of(Columns.DEGRADED_ACCURACY))
                .withColor(Optional.of(Columns.CONDITION))
                // With the styles taken by this constant, every other setting that varies gets panels.
                .withStyle(Optional.of(Columns.DEGRADATION))
                .withFilters(List.of(new RunFilter(Columns.LEVEL, RunFilter.Operator.EQUAL, levels)));
        return new SpecifiedStudyFigure(
                snapshot,
                snapshot.listResults(),
                new Design(
                        query,
                        "Share of values replaced",
                        "Accuracy on training images (%)",
                        " A replaced value is drawn from U(0, 1).",
                        PublishedResults.ACCURACY_BY_REPLACED_FRACTION,
                        "appendix B"));
    }

    @Override
    Set<Setting<?>> getPlottedSettings() {
        return design.query.color().flatMap(Column::findSetting).stream().collect(Collectors.toSet());
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        PlotSpecification specification = PlotSpecification.of(design.query)
                .withXAxis(AxisOptions.AUTOMATIC.withLogarithmic(false))
                .withRunsShown(options.get(Settings.SHOW_SEEDS));
        List<IntervalPlotPanel> panels = data.map(plot -> PlotFigure.createIntervalPanels(plot, specification, theme))
                .orElseGet(() -> List.of(createAccuracyPanel(plannedRuns.getFirst(), "", "", "")));
        for (IntervalPlotPanel panel : panels) {
            XYPlot plot = panel.getPlotPanel().usePercentAxis().getPlot();
            plot.getDomainAxis().setLabel(design.xLabel);
            plot.getRangeAxis().setLabel(design.yLabel);
            addPublishedSeries(panel, design.published);
        }
        return panels;
    }

    @Override
    String createCaptionNotes() {
        return data.map(this::describeUnfinishedSweep).orElse("")
                + design.notes
                + (design.published.isEmpty() ? "" : describePublishedSource(design.publishedSource));
    }

    /// Returns a sentence for the swept settings that have one value among the plotted runs, and so no heading.
    private String describeUnfinishedSweep(PlotData plot) {
        List<RunSettings> plottedRuns = plot.rows().stream()
                .map(row -> row.getRun().getSummary().getSettings())
                .toList();
        Set<Setting<?>> settings = RunGrouping.findVaryingSettings(plannedRuns);
        settings.retainAll(RunGrouping.findSharedSettings(plottedRuns));
        String description = RunGrouping.describeSettings(plottedRuns.getFirst(), settings);
        return description.isEmpty() ? "" : " Drawn: " + description + ".";
    }
}
