package capacitylab.figure;

import capacitylab.engine.BatchMetrics;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunResult;
import java.awt.geom.Point2D;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The metric that a learning curve plots.
public enum CurveMetric {
    TRAINING_ACCURACY("Training accuracy"),
    TEST_ACCURACY("Test accuracy"),
    /// The two accuracies on one chart.
    BOTH_ACCURACIES("Both"),
    TRAINING_LOSS("Training loss");

    private static final int MAX_DRAWN_POINTS = 400;

    private final String title;

    CurveMetric(String title) {
        this.title = title;
    }

    public String getTitle() {
        return title;
    }

    String getAxisLabel() {
        return switch (this) {
            case TRAINING_ACCURACY, TEST_ACCURACY -> title + " (%)";
            case BOTH_ACCURACIES -> "Accuracy (%)";
            case TRAINING_LOSS -> title + " (cross-entropy)";
        };
    }

    /// Returns the metric of each line that a run has.
    List<CurveMetric> listLineMetrics() {
        return this == BOTH_ACCURACIES ? List.of(TRAINING_ACCURACY, TEST_ACCURACY) : List.of(this);
    }

    /// Returns the metric's value for uniform guessing among `classCount` classes.
    double computeChanceLevel(int classCount) {
        return this == TRAINING_LOSS ? Math.log(classCount) : 100.0 / classCount;
    }

    /// Returns the points of this metric, which is one of [#listLineMetrics], against the epoch.
    List<Point2D> computeCurve(RunResult run) {
        List<BatchMetrics> runningMetrics = run.computeRunningMetrics();
        var curve = new ArrayList<Point2D>();
        // More points would slow drawing without visible benefit. The last point is always included.
        int stride = this == TEST_ACCURACY ? 1 : Math.max(1, Math.ceilDiv(runningMetrics.size(), MAX_DRAWN_POINTS));
        for (int i = Math.floorMod(runningMetrics.size() - 1, stride); i < runningMetrics.size(); i += stride) {
            MetricsRecord metricsRecord = run.metricsRecords().get(i);
            Optional<BatchMetrics> metrics =
                    this == TEST_ACCURACY ? metricsRecord.test() : Optional.of(runningMetrics.get(i));
            metrics.ifPresent(
                    batchMetrics -> curve.add(new Point2D.Double(metricsRecord.epoch(), extractValue(batchMetrics))));
        }
        return curve;
    }

    double extractValue(BatchMetrics metrics) {
        return this == TRAINING_LOSS ? metrics.getMeanLoss() : 100 * metrics.getAccuracy();
    }
}
