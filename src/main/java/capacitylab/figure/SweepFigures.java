package capacitylab.figure;

import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunTable;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureWithMetadata;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.StudyOptions;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.figure.plot.PlotFigure;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// Chooses the figure of an experiment that is not a study.
public final class SweepFigures {
    /// The fewest values of a setting that are plotted as an axis. With fewer, each has its learning curves.
    private static final int MIN_AXIS_VALUE_COUNT = 4;

    private SweepFigures() {}

    /// Returns final accuracy against the ordered setting with the most values, preferring σ, if it has four or more.
    /// Otherwise returns the learning curves. The figure's PNG embeds the experiment.
    ///
    /// @param curveSupplier supplies the runs with all their metrics records
    public static Figure createFigure(ExperimentSnapshot snapshot, Supplier<List<RunResult>> curveSupplier) {
        long sigmaCount = snapshot.listPlannedRuns().stream()
                .map(RunSettings::getSigma)
                .distinct()
                .count();
        Optional<Figure> figure = plotSweptSetting(snapshot, Math.max(MIN_AXIS_VALUE_COUNT, sigmaCount + 1))
                .or(() -> Optional.of(sigmaCount < MIN_AXIS_VALUE_COUNT ? curveSupplier.get() : List.<RunResult>of())
                        .filter(curves -> !curves.isEmpty())
                        .map(curves -> new LearningCurvesFigure(curves, List.of(), CurveMetric.TRAINING_ACCURACY)));
        return figure.<Figure>map(value -> new FigureWithMetadata(value, snapshot::toShareableExperiment))
                .orElseGet(() -> StudyFigure.createFigure(snapshot));
    }

    private static Optional<Figure> plotSweptSetting(ExperimentSnapshot snapshot, long minValueCount) {
        List<RunTable.Row> rows = RunTable.createRows(snapshot.listResults());
        Optional<Column> x = RunTable.findVaryingSettings(rows).stream()
                .filter(column -> Columns.isOrdered(column)
                        && RunTable.listValues(rows, column).size() >= minValueCount)
                .max(Comparator.comparingInt(
                        column -> RunTable.listValues(rows, column).size()));
        if (x.isEmpty()) {
            return Optional.empty();
        }
        StudyOptions options = snapshot.experiment().parseOptions();
        PlotQuery query = PlotQuery.DEFAULT
                .withX(x)
                .withY(List.of(Columns.TRAIN_ACCURACY, Columns.TEST_ACCURACY))
                .withInterval(options.get(Settings.INTERVAL));
        try {
            return Optional.of(PlotFigure.compute(
                    rows, PlotSpecification.of(query).withRunsShown(options.get(Settings.SHOW_SEEDS))));
        } catch (UserFacingException _) {
            // No run has finished, or there are too many panels. The other figures can show both.
            return Optional.empty();
        }
    }
}
