package capacitylab.lesson;

import capacitylab.analysis.yoked.YokedNetwork;
import capacitylab.data.Condition;
import capacitylab.format.KeywordEnum;
import capacitylab.format.TextFormats;
import capacitylab.run.RunResult;
import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// One accuracy measured in a lesson step.
///
/// @param level the degradation level; 0 for the other measures
/// @param accuracy the fraction correct, from 0 to 1
public record AccuracyMeasurement(Measure measure, Condition condition, double sigma, double level, double accuracy) {
    /// The kind of accuracy that is measured.
    public enum Measure implements KeywordEnum {
        TRAINING,
        TEST,
        /// The accuracy on degraded or perturbed images.
        DEGRADED,
        /// The test accuracy of the networks yoked to the learner's trials.
        NETWORK;

        @JsonCreator
        public static Measure parseKeyword(String text) {
            return KeywordEnum.parse(Measure.class, "measure", text);
        }

        /// Returns a phrase that names this measure, such as "in training".
        ///
        /// @param level the degradation level; empty for every level
        String describeAtLevel(Optional<Double> level) {
            return switch (this) {
                case TRAINING -> "in training";
                case TEST -> "on new images";
                case DEGRADED ->
                    level.map(value -> "at level " + TextFormats.formatNumber(value))
                            .orElse("at every level");
                case NETWORK -> "in the network's test";
            };
        }
    }

    /// Returns the training, test and perturbation accuracies of those `runs` that are included in the analysis.
    public static List<AccuracyMeasurement> collectMeasurements(List<RunResult> runs) {
        return runs.stream()
                .filter(RunResult::isIncludedInAnalysis)
                .flatMap(run -> {
                    Condition condition = run.getSettings().getCondition();
                    double sigma = run.getSettings().getSigma();
                    return Stream.concat(
                            Stream.of(
                                    new AccuracyMeasurement(
                                            Measure.TRAINING,
                                            condition,
                                            sigma,
                                            0,
                                            run.computeTrainingMetrics()
                                                    .orElseThrow()
                                                    .getAccuracy()),
                                    new AccuracyMeasurement(
                                            Measure.TEST,
                                            condition,
                                            sigma,
                                            0,
                                            run.findTestMetrics().orElseThrow().getAccuracy())),
                            run.record().getPerturbationResults().stream()
                                    .map(perturbation -> new AccuracyMeasurement(
                                            Measure.DEGRADED,
                                            condition,
                                            sigma,
                                            perturbation.probe().level(),
                                            perturbation.score().getAccuracy())));
                })
                .toList();
    }

    /// Returns the mean test accuracy of the yoked networks, or an empty list if none has one.
    public static List<AccuracyMeasurement> collectMeasurements(YokedNetwork.Result yokedResult) {
        return yokedResult.networks().stream()
                .flatMapToDouble(network -> network.computeTestAccuracy().stream())
                .average()
                .stream()
                .mapToObj(accuracy -> new AccuracyMeasurement(
                        Measure.NETWORK,
                        yokedResult.networks().getFirst().getProtocol().getCondition(),
                        yokedResult.noise().sigma(),
                        0,
                        accuracy))
                .toList();
    }

    /// Returns a phrase such as "Natural, σ = 0.7: 95.0 % in training".
    public String formatDescription() {
        return condition.getTitle() + (sigma > 0 ? ", σ = " + TextFormats.formatNumber(sigma) : "") + ": "
                + TextFormats.formatPercent(accuracy) + " " + measure.describeAtLevel(Optional.of(level));
    }
}
