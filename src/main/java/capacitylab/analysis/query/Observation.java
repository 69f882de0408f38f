package capacitylab.analysis.query;

import capacitylab.engine.BatchMetrics;
import capacitylab.error.UserFacingException;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// One measured value of a run: a final metric, a point of a curve, or a test of degraded images.
///
/// @param position the epoch of a curve's point, or the level of a degradation
record Observation(RunTable.Row row, Cell metric, Cell degradation, double position, double value) {
    private static final Cell PERTURBED = new Cell("perturbed", "Perturbed exemplars", Integer.MAX_VALUE);
    private static final List<Column> CURVE_METRICS = List.of(
            Columns.TRAIN_ACCURACY, Columns.TEST_ACCURACY, Columns.TRAIN_LOSS, Columns.TEST_LOSS, Columns.SECONDS);

    /// Returns the values of `metrics` in each of `rows`, which must have finished.
    ///
    /// @param overEpochs whether to read each run's curves instead of its final values
    /// @throws UserFacingException if `overEpochs` is set and a metric has no curve
    static List<Observation> collectObservations(List<RunTable.Row> rows, List<Column> metrics, boolean overEpochs) {
        var observations = new ArrayList<Observation>();
        for (Column metric : metrics) {
            if (overEpochs && !CURVE_METRICS.contains(metric)) {
                throw new UserFacingException(
                        metric + " is not recorded for each epoch. Choose one of " + CURVE_METRICS);
            }
            var metricCell = new Cell(metric.getKey(), metric.getLabel(), metrics.indexOf(metric));
            (overEpochs ? rows.parallelStream() : rows.stream())
                    .map(row -> overEpochs
                            ? listCurvePoints(row, metric, metricCell)
                            : listFinalValues(row, metric, metricCell))
                    .forEachOrdered(observations::addAll);
        }
        return observations;
    }

    Cell getCell(Column column) {
        if (column.getRole() != Column.Role.WITHIN_RUN) {
            return row.getCell(column);
        }
        if (column.equals(Columns.METRIC)) {
            return metric;
        }
        if (column.equals(Columns.DEGRADATION)) {
            return degradation;
        }
        return Double.isNaN(position) || column.equals(Columns.LEVEL) == degradation.isEmpty()
                ? Cell.EMPTY
                : Cell.ofNumber(position);
    }

    List<Cell> getCells(List<Column> columns) {
        var cells = new Cell[columns.size()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = getCell(columns.get(i));
        }
        return List.of(cells);
    }

    private static List<Observation> listFinalValues(RunTable.Row row, Column metric, Cell metricCell) {
        if (metric.equals(Columns.DEGRADED_ACCURACY)) {
            return row.getRun().getSummary().record().getPerturbationResults().stream()
                    .map(result -> new Observation(
                            row,
                            metricCell,
                            result.probe()
                                    .degradation()
                                    .map(RunTable::createKeywordCell)
                                    .orElse(PERTURBED),
                            result.probe().level(),
                            result.score().getAccuracy()))
                    .toList();
        }
        return metric.valueReader.apply(row).stream()
                .map(value -> new Observation(row, metricCell, Cell.EMPTY, Double.NaN, ((Number) value).doubleValue()))
                .toList();
    }

    /// Returns the values that `curves.csv` has.
    private static List<Observation> listCurvePoints(RunTable.Row row, Column metric, Cell metricCell) {
        RunResult run = row.getRun().readFullResult();
        List<BatchMetrics> trainingMetrics = run.computeRunningMetrics();
        boolean isTest = metric.equals(Columns.TEST_ACCURACY) || metric.equals(Columns.TEST_LOSS);
        var points = new ArrayList<Observation>();
        for (int i = 0; i < trainingMetrics.size(); i++) {
            MetricsRecord record = run.metricsRecords().get(i);
            (isTest ? record.test() : Optional.of(trainingMetrics.get(i)))
                    .map(metrics -> metric.equals(Columns.SECONDS)
                            ? record.seconds()
                            : metric.getScale() == Column.Scale.FRACTION
                                    ? metrics.getAccuracy()
                                    : metrics.getMeanLoss())
                    .ifPresent(
                            value -> points.add(new Observation(row, metricCell, Cell.EMPTY, record.epoch(), value)));
        }
        return points;
    }
}
