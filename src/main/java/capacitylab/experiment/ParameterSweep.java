package capacitylab.experiment;

import capacitylab.data.Condition;
import capacitylab.data.diet.DietDefinition;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Activation;
import capacitylab.network.LayerSelection;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.StepCounts;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.settings.WeightInitialisation;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Expands an experiment's settings into runs.
final class ParameterSweep {
    /// The run settings in sweep order. The last varies fastest, so that the runs of the three conditions are
    /// adjacent.
    static final List<Setting<?>> SETTINGS = Settings.RUN_SETTINGS.stream()
            .sorted(Comparator.<Setting<?>, Boolean>comparing(Settings.CONDITION::equals)
                    .thenComparing(Settings.SIGMA::equals))
            .toList();

    private final Experiment experiment;
    private final StudyOptions options;

    /// The networks, each parsed once and shared by its runs.
    private final List<NetworkDefinition> networks;

    private ParameterSweep(Experiment experiment) {
        this.experiment = experiment;
        options = experiment.parseOptions();
        networks = experiment.getJsonValues(Settings.NETWORK).stream()
                .map(tree -> JsonFiles.bindTree(Settings.NETWORK.getKey(), tree, NetworkDefinition.class))
                .distinct()
                .toList();
    }

    static List<RunSettings> expandRuns(Experiment experiment) {
        var sweep = new ParameterSweep(experiment);
        if (sweep.networks.stream().map(NetworkDefinition::name).distinct().count() < sweep.networks.size()) {
            throw new UserFacingException(
                    "Two networks have the same name, so their results would be indistinguishable. Rename one");
        }
        List<RunSettings> runs = sweep.expandCombinations();
        sweep.requireComparableRuns(runs);
        if (sweep.options.get(Settings.SAME_STEPS)) {
            runs = sweep.equaliseStepCounts(runs);
        }
        return experiment.searchesSigma() ? selectInitialSearchRuns(runs) : runs;
    }

    /// Returns a run for every combination of values. Most runs of a large study differ only in their seed, so
    /// each combination of the other settings is built once and then copied for every seed.
    private List<RunSettings> expandCombinations() {
        List<Long> seeds =
                experiment.parseValues(Settings.SEED).stream().distinct().toList();
        int maxCombinationCount = Experiment.MAX_RUN_COUNT / Math.max(1, seeds.size());
        var firstSeedRuns = new LinkedHashSet<RunSettings>();
        var combinationCount = new AtomicInteger();
        streamCombinations().forEach(values -> {
            if (combinationCount.incrementAndGet() > maxCombinationCount) {
                throw new UserFacingException(
                        "An experiment may have " + TextFormats.formatCount(Experiment.MAX_RUN_COUNT)
                                + " runs at most. Divide it into several experiments");
            }
            RunSettings run = RunSettings.of(values);
            boolean isNoiselessBaseline = isStudy(StudyType.LAYER_NOISE) && run.getSigma() == 0;
            firstSeedRuns.add(isNoiselessBaseline ? run.with(Settings.NOISE_LAYERS, LayerSelection.ALL) : run);
        });
        // Runs whose graphs differ at most in their frozen layers are contiguous, and are ordered by seed within that
        // group.
        return firstSeedRuns.stream()
                .collect(Collectors.groupingBy(
                        run -> List.of(
                                run.getNetwork().name(),
                                run.with(Settings.START, WeightInitialisation.RANDOM)
                                        .createGraphOptions()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values()
                .stream()
                .flatMap(group ->
                        seeds.stream().flatMap(seed -> group.stream().map(run -> run.with(Settings.SEED, seed))))
                .toList();
    }

    /// Returns a lazy stream of every combination of the specified values, with the first seed only.
    private Stream<Map<Setting<?>, Object>> streamCombinations() {
        List<Double> sigmoidSigmas = options.get(Settings.SIGMOID_SIGMA);
        Stream<Map<Setting<?>, Object>> combinations = Stream.of(Map.of());
        for (Setting<?> setting : SETTINGS) {
            List<?> values = listValues(setting);
            if (values.isEmpty()) {
                continue;
            }
            combinations = combinations.flatMap(partialCombination -> {
                boolean isReplacedBySigmoidSigma = setting.equals(Settings.SIGMA)
                        && !sigmoidSigmas.isEmpty()
                        && partialCombination.get(Settings.ACTIVATION) instanceof Activation activation
                        && usesSigmoidSigma(activation);
                return selectValues(setting, isReplacedBySigmoidSigma ? sigmoidSigmas : values, partialCombination)
                        .map(value -> copyWithValue(partialCombination, setting, value));
            });
        }
        return combinations;
    }

    /// Returns the values of `setting` to combine with `partialCombination`. They are `values`, except in two
    /// studies: [StudyType#CONSTRAINTS] enables at most one [Constraint] in a run, and [StudyType#LAYER_NOISE] adds
    /// each single layer to the selection of all layers.
    private Stream<?> selectValues(Setting<?> setting, List<?> values, Map<Setting<?>, Object> partialCombination) {
        Optional<Constraint> constraint = Constraint.findBySetting(setting).filter(_ -> isStudy(StudyType.CONSTRAINTS));
        if (constraint.isPresent()) {
            boolean hasOtherConstraint = Stream.of(Constraint.values())
                    .anyMatch(other -> other.isEnabledBy(partialCombination.get(other.getSetting())));
            return Stream.concat(
                            Stream.of(constraint.get().getDisabledValue()),
                            hasOtherConstraint ? Stream.empty() : values.stream())
                    .distinct();
        }
        if (setting.equals(Settings.NOISE_LAYERS)
                && isStudy(StudyType.LAYER_NOISE)
                && values.contains(LayerSelection.ALL)
                && partialCombination.get(Settings.NETWORK) instanceof NetworkDefinition network) {
            return Stream.concat(network.listNoiseLayerNumbers().stream().map(LayerSelection::of), values.stream())
                    .distinct();
        }
        return values.stream();
    }

    /// Checks that `runs` include those that the study's figure compares.
    private void requireComparableRuns(List<RunSettings> runs) {
        if (isStudy(StudyType.CONSTRAINTS)
                && !experiment
                        .parseValues(Settings.CONDITION)
                        .containsAll(List.of(Condition.SHUFFLED_LABELS, Condition.RANDOM_PIXELS))) {
            throw new UserFacingException(
                    "The constraints study compares shuffled-labels with random-pixels, so condition needs both values");
        }
        if (isStudy(StudyType.LAYER_NOISE) && runs.stream().allMatch(run -> run.getSigma() == 0)) {
            throw new UserFacingException(
                    "The layer-noise study applies sigma to one layer at a time, so sigma needs a value greater than 0");
        }
    }

    private boolean isStudy(StudyType study) {
        return experiment.study().equals(Optional.of(study));
    }

    private static Map<Setting<?>, Object> copyWithValue(
            Map<Setting<?>, Object> values, Setting<?> setting, Object value) {
        var copy = new HashMap<>(values);
        copy.put(setting, value);
        return copy;
    }

    private List<?> listValues(Setting<?> setting) {
        if (setting.equals(Settings.NETWORK)) {
            return networks;
        }
        if (setting.equals(Settings.DIET)) {
            return experiment.listDiets().stream().map(DietDefinition::getTitle).toList();
        }
        List<?> values = experiment.parseValues(setting);
        if (values.isEmpty() && setting.equals(Settings.NOISE_LAYERS)) {
            return List.of(LayerSelection.ALL);
        }
        return setting.equals(Settings.SEED) ? values.stream().limit(1).toList() : values;
    }

    /// Returns whether `sigmoidSigma`, if it is specified, replaces `sigma` in runs with `activation`.
    static boolean usesSigmoidSigma(Activation activation) {
        return switch (activation) {
            case SIGMOID -> true;
            case RELU, LEAKY_RELU, TANH -> false;
        };
    }

    private List<RunSettings> equaliseStepCounts(List<RunSettings> runs) {
        if (runs.stream()
                        .map(run -> List.of(run.getEpochs(), run.getDecayInterval()))
                        .distinct()
                        .count()
                > 1) {
            throw new UserFacingException(
                    "With sameSteps, epochs and decayEvery must have one value each, which applies to the largest data set");
        }
        int maxImagesPerClass =
                runs.stream().mapToInt(RunSettings::getImagesPerClass).max().orElseThrow();
        return runs.stream()
                .map(run -> {
                    StepCounts counts = StepCounts.compute(run, experiment.getClassCount(run));
                    StepCounts largestCounts = StepCounts.compute(
                            run.with(Settings.IMAGES_PER_CLASS, maxImagesPerClass), experiment.getClassCount(run));
                    long epochs = Math.round((double) largestCounts.totalSteps() / counts.stepsPerEpoch());
                    return counts.stepsPerEpoch() == largestCounts.stepsPerEpoch()
                            ? run
                            : run.with(Settings.EPOCHS, Math.clamp(epochs, 1, Integer.MAX_VALUE))
                                    .with(
                                            Settings.DECAY_EVERY,
                                            Math.clamp(largestCounts.decayPeriod(), 1, Integer.MAX_VALUE));
                })
                .toList();
    }

    /// Returns the first noisy run of each search, which has the largest specified σ.
    private static List<RunSettings> selectInitialSearchRuns(List<RunSettings> runs) {
        var initialRuns = new LinkedHashMap<RunSettings, RunSettings>();
        runs.forEach(run -> initialRuns.merge(
                run.with(Settings.SIGMA, 0.0),
                run,
                BinaryOperator.maxBy(Comparator.comparingDouble(RunSettings::getSigma))));
        if (initialRuns.values().stream().anyMatch(run -> run.getSigma() == 0)) {
            throw new UserFacingException(
                    "The capacity finder starts its search at sigma, so sigma needs a value greater than 0");
        }
        return List.copyOf(initialRuns.values());
    }
}
