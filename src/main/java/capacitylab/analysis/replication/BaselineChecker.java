package capacitylab.analysis.replication;

import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.format.TextFormats;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/// The preconditions of claims. A constraint's effect can be measured only on a network that works without it. Each
/// `check` method returns why its precondition fails, or empty if it holds.
final class BaselineChecker {
    /// Twice the 10 percentage points by which claims define "at chance" and "costs little".
    private static final double MIN_TEST_MARGIN = 0.2;

    private final Map<RunSettings, List<RunResult>> runsBySettings;
    private final double chance;

    BaselineChecker(ExperimentSnapshot snapshot) {
        runsBySettings = snapshot.entries().stream()
                .flatMap(entry -> entry.getIncludedResult().stream())
                .collect(Collectors.groupingBy(run -> run.getSettings().with(Settings.SEED, 0L)));
        chance = 1.0 / snapshot.getClassCount();
    }

    /// Requires that `settings` at σ = 0 reach a training accuracy at least halfway from chance to 100 %.
    Optional<String> checkLearnsWithoutNoise(RunSettings settings) {
        String condition = settings.getCondition().getTitle().toLowerCase(Locale.ROOT);
        double minimum = (1 + chance) / 2;
        Optional<Double> accuracy = computeMean(
                settings.with(Settings.SIGMA, 0.0),
                run -> run.computeTrainingMetrics().orElseThrow().getAccuracy());
        if (accuracy.isEmpty()) {
            return Optional.of("no run on " + condition + " finished at σ = 0");
        }
        return accuracy.filter(value -> value < minimum)
                .map(value -> "without noise, training accuracy on %s is only %s, and the baseline needs %s"
                        .formatted(condition, TextFormats.formatPercent(value), TextFormats.formatPercent(minimum)));
    }

    /// Requires that `settings` reach a test accuracy at least 20 points above chance.
    Optional<String> checkGeneralises(RunSettings settings) {
        return computeMean(settings, run -> run.findTestMetrics().orElseThrow().getAccuracy())
                .map(accuracy -> checkAboveChance("at σ = " + TextFormats.formatNumber(settings.getSigma()), accuracy))
                .orElseGet(
                        () -> Optional.of("no run finished at σ = " + TextFormats.formatNumber(settings.getSigma())));
    }

    /// Requires that `testAccuracy` is at least 20 points above chance.
    ///
    /// @param baseline names the runs in the reason, as in "without the bottleneck"
    Optional<String> checkAboveChance(String baseline, double testAccuracy) {
        return Optional.of(testAccuracy)
                .filter(accuracy -> accuracy < chance + MIN_TEST_MARGIN)
                .map(accuracy -> "%s, test accuracy is only %s, and the baseline needs %s"
                        .formatted(
                                baseline,
                                TextFormats.formatPercent(accuracy),
                                TextFormats.formatPercent(chance + MIN_TEST_MARGIN)));
    }

    /// Returns the mean of `metric` over the seeds of `settings`, or empty if no seed has finished.
    private Optional<Double> computeMean(RunSettings settings, ToDoubleFunction<RunResult> metric) {
        return Optional.ofNullable(runsBySettings.get(settings.with(Settings.SEED, 0L)))
                .map(runs -> runs.stream().collect(Collectors.averagingDouble(metric)));
    }
}
