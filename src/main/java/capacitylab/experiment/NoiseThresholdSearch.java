package capacitylab.experiment;

import capacitylab.format.TextFormats;
import capacitylab.network.LayerOverrides;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;

/// A search for the σ at which one seed's accuracy falls halfway from its noiseless value to chance. It doubles σ
/// until the threshold is bracketed, and then bisects. Each step depends only on earlier results, so a search resumes
/// exactly.
///
/// @param runs the completed runs, followed by the next run if there is one
/// @param remainingRunCount the approximate number of runs after the next
public record NoiseThresholdSearch(List<RunSettings> runs, int remainingRunCount) {
    /// A network whose noiseless accuracy exceeds chance by less than this has no noise threshold.
    private static final double MIN_MARGIN_ABOVE_CHANCE = 0.1;

    private static final int MAX_RUN_COUNT = 14;

    /// Reconstructs a search from the results that `findResult` supplies.
    ///
    /// @param initialRun the first noisy run
    static NoiseThresholdSearch replay(
            RunSettings initialRun, double tolerance, Function<RunSettings, Optional<RunResult>> findResult) {
        var runs = new ArrayList<RunSettings>();
        OptionalDouble thresholdAccuracy = OptionalDouble.empty();
        double lowerBound = 0;
        double upperBound = Double.POSITIVE_INFINITY;
        for (double sigma = 0; runs.size() < MAX_RUN_COUNT && sigma <= LayerOverrides.MAX_SIGMA; ) {
            runs.add(initialRun.with(Settings.SIGMA, sigma));
            Optional<RunResult> run = findResult
                    .apply(runs.getLast())
                    .filter(result -> result.record().status().isFinal());
            if (run.isEmpty()) {
                int typicalRunCount = 2 + (int) Math.ceil(-Math.log(tolerance) / Math.log(2));
                return new NoiseThresholdSearch(runs, Math.max(0, typicalRunCount - runs.size()));
            }
            if (!run.get().isIncludedInAnalysis()) {
                break;
            }
            double accuracy = run.get().computeTrainingMetrics().orElseThrow().getAccuracy();
            thresholdAccuracy = sigma == 0
                    ? computeThresholdAccuracy(
                            accuracy, 1.0 / run.get().record().data().classes())
                    : thresholdAccuracy;
            if (thresholdAccuracy.isEmpty()) {
                break;
            }
            if (accuracy >= thresholdAccuracy.getAsDouble()) {
                lowerBound = sigma;
            } else {
                upperBound = sigma;
            }
            if (lowerBound >= (1 - tolerance) * upperBound) {
                break;
            }
            sigma = Double.isFinite(upperBound)
                    ? TextFormats.roundToSignificantDigits((lowerBound + upperBound) / 2, 4)
                    : Math.max(initialRun.getSigma(), 2 * lowerBound);
        }
        return new NoiseThresholdSearch(runs, 0);
    }

    /// Returns the search for each of `initialRuns`. Outside the capacity finder, a search consists of that run
    /// alone.
    public static List<NoiseThresholdSearch> replayAll(
            Experiment experiment,
            List<RunSettings> initialRuns,
            Function<RunSettings, Optional<RunResult>> findResult) {
        boolean isFinder = experiment.searchesSigma();
        double tolerance = experiment.parseOptions().get(Settings.TOLERANCE);
        return initialRuns.stream()
                .map(initialRun -> isFinder
                        ? replay(initialRun, tolerance, findResult)
                        : new NoiseThresholdSearch(List.of(initialRun), 0))
                .toList();
    }

    /// Returns the accuracy halfway between `noiselessAccuracy` and `chance`, or empty if they are too close.
    public static OptionalDouble computeThresholdAccuracy(double noiselessAccuracy, double chance) {
        return noiselessAccuracy < chance + MIN_MARGIN_ABOVE_CHANCE
                ? OptionalDouble.empty()
                : OptionalDouble.of((noiselessAccuracy + chance) / 2);
    }
}
