package capacitylab.analysis.results;

import capacitylab.data.Condition;
import capacitylab.experiment.Constraint;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.stats.SampleAtX;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The last epoch's training accuracies at one level of one [Constraint], or without any.
///
/// @param settings those of the first seed's run on shuffled labels
/// @param shuffledLabels a value for each seed whose runs on both shuffled labels and random pixels count
/// @param randomPixels a value for each of the same seeds, in the same order
/// @param natural empty if none of those seeds has a finished run on natural images
public record ConstraintResult(
        RunSettings settings, SampleAtX shuffledLabels, SampleAtX randomPixels, Optional<SampleAtX> natural) {

    /// Returns a result for each combination of settings that has one. The unconstrained come first, and the others
    /// are ordered by constraint and then by strength.
    public static List<ConstraintResult> collectResults(ExperimentSnapshot snapshot) {
        Map<RunSettings, Double> accuracies = snapshot.entries().stream()
                .flatMap(entry -> entry.getIncludedResult().stream())
                .collect(Collectors.toMap(
                        RunResult::getSettings,
                        run -> run.computeTrainingMetrics().orElseThrow().getAccuracy()));
        return snapshot.listPlannedRuns().stream()
                .filter(run -> run.getCondition() == Condition.SHUFFLED_LABELS
                        && accuracies.containsKey(run)
                        && accuracies.containsKey(run.with(Settings.CONDITION, Condition.RANDOM_PIXELS)))
                .collect(Collectors.groupingBy(
                        run -> run.with(Settings.SEED, 0L), LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(seedRuns -> new ConstraintResult(
                        seedRuns.getFirst(),
                        collectSample(accuracies, seedRuns, Condition.SHUFFLED_LABELS)
                                .orElseThrow(),
                        collectSample(accuracies, seedRuns, Condition.RANDOM_PIXELS)
                                .orElseThrow(),
                        collectSample(accuracies, seedRuns, Condition.NATURAL)))
                .sorted(Comparator.comparing(
                                (ConstraintResult result) ->
                                        result.findConstraint().orElse(null),
                                Comparator.nullsFirst(Comparator.naturalOrder()))
                        .thenComparingDouble(ConstraintResult::getStrength))
                .toList();
    }

    /// Returns the constraint, or empty for the unconstrained network.
    public Optional<Constraint> findConstraint() {
        return Constraint.findEnabled(settings);
    }

    /// Returns the value of the constraint's setting as a user would type it, or empty text without a constraint.
    public String formatLevel() {
        return findConstraint()
                .map(constraint -> constraint.getSetting().formatValueIn(settings))
                .orElse("");
    }

    private double getStrength() {
        return findConstraint()
                .map(constraint -> constraint.getStrength(settings))
                .orElse(0.0);
    }

    private static Optional<SampleAtX> collectSample(
            Map<RunSettings, Double> accuracies, List<RunSettings> seedRuns, Condition condition) {
        List<Double> values = seedRuns.stream()
                .flatMap(run -> Stream.ofNullable(accuracies.get(run.with(Settings.CONDITION, condition))))
                .toList();
        return values.isEmpty() ? Optional.empty() : Optional.of(new SampleAtX(0, values));
    }
}
