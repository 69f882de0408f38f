package capacitylab.analysis.replication;

import capacitylab.analysis.results.ResultAggregator;
import capacitylab.experiment.StudyOptions;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.NetworkLabels;
import capacitylab.run.StepCounts;
import capacitylab.run.WeightsIdentity;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Generates a methods paragraph for a paper from a study's settings and from its runs' records.
public final class MethodsTextGenerator {
    private static final int MAX_LISTED_VALUES = 8;

    /// The settings with a default that a dedicated sentence describes. Every setting without a default also has
    /// such a sentence.
    private static final Set<Setting<?>> DESCRIBED_SETTINGS = Set.of(
            Settings.SHUFFLED_SHARE,
            Settings.START,
            Settings.DIET,
            Settings.INVERSE_TIME_DECAY,
            Settings.ACTIVATION_CEILING,
            Settings.NOISE_TYPE,
            Settings.NOISE_PHASE,
            Settings.NOISE_LAYERS,
            Settings.INPUT_NOISE,
            Settings.INPUT_BLUR,
            Settings.WEIGHT_DECAY,
            Settings.OPTIMIZER,
            Settings.AUGMENTATION);

    private final ExperimentSnapshot snapshot;
    private final List<RunSettings> runs;
    private final StudyOptions options;

    private MethodsTextGenerator(ExperimentSnapshot snapshot) {
        this.snapshot = snapshot;
        runs = snapshot.listPlannedRuns();
        options = snapshot.experiment().parseOptions();
    }

    /// Returns the methods paragraph for `snapshot`.
    public static String generateText(ExperimentSnapshot snapshot) {
        var generator = new MethodsTextGenerator(snapshot);
        return Stream.of(
                        generator.describeNetworks(),
                        generator.describeNoise(),
                        generator.describeData(),
                        generator.describeTraining(),
                        describeOtherSettings(generator.runs, DESCRIBED_SETTINGS)
                                .map(text -> "Other settings were " + text + ".")
                                .orElse(""),
                        generator.describeMetric(),
                        generator.describeAggregation(),
                        generator.describeSoftware())
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(" "));
    }

    /// Returns the labels and values of the settings that are not in `describedSettings` and differ from their
    /// defaults in any of `runs`, or empty if there are none.
    static Optional<String> describeOtherSettings(List<RunSettings> runs, Set<Setting<?>> describedSettings) {
        return Settings.RUN_SETTINGS.stream()
                .filter(setting -> setting.getDefaultValue().isPresent() && !describedSettings.contains(setting))
                .filter(setting -> !runs.stream().allMatch(run -> run.isDefault(setting)))
                .map(setting -> setting.describeValue(formatValues(runs, setting::formatValueIn)))
                .reduce((first, second) -> first + "; " + second);
    }

    /// Returns the distinct formatted values of `runs` as a list in prose, such as "0, 0.5 or 1".
    static String formatValues(List<RunSettings> runs, Function<RunSettings, String> formatter) {
        return formatList(
                runs.stream()
                        .filter(createFirstSeedFilter(runs))
                        .map(formatter)
                        .distinct()
                        .toList(),
                "or");
    }

    /// Returns a filter for the runs of the first seed. All seeds have the same settings, so this avoids
    /// formatting each of them.
    private static Predicate<RunSettings> createFirstSeedFilter(List<RunSettings> runs) {
        return run -> run.getSeed() == runs.getFirst().getSeed();
    }

    private static String formatList(List<String> items, String conjunction) {
        return items.size() < 2
                ? String.join("", items)
                : String.join(", ", items.subList(0, items.size() - 1)) + " " + conjunction + " " + items.getLast();
    }

    /// Formats the distinct `values` as a list, or as a range if there are many and they are evenly spaced.
    private static String formatNumbers(Stream<Double> values) {
        List<BigDecimal> sortedValues =
                values.distinct().sorted().map(BigDecimal::valueOf).toList();
        List<String> labels = sortedValues.stream()
                .map(value -> TextFormats.formatNumber(value.doubleValue()))
                .toList();
        List<Double> increments = IntStream.range(1, sortedValues.size())
                .mapToObj(i ->
                        sortedValues.get(i).subtract(sortedValues.get(i - 1)).doubleValue())
                .distinct()
                .toList();
        return sortedValues.size() > MAX_LISTED_VALUES && increments.size() == 1
                ? labels.getFirst() + " to " + labels.getLast() + " in steps of "
                        + TextFormats.formatNumber(increments.getFirst())
                : formatList(labels, "or");
    }

    private String describeNetworks() {
        String widthText = runs.stream().anyMatch(run -> run.getBottleneck().isEnabled())
                ? " The bottleneck layer had "
                        + formatValues(runs, run -> String.valueOf(ResultAggregator.getBottleneckWidth(run)))
                        + " filters."
                : "";
        List<String> weightsNames = snapshot.listResults().stream()
                .flatMap(run -> run.record().pretrained().stream())
                .map(WeightsIdentity::name)
                .distinct()
                .toList();
        String initialisationText = runs.stream()
                        .anyMatch(run -> run.findPretrainedStart().isPresent())
                ? " Starts were "
                        + formatValues(
                                runs, run -> run.getInitialisation().getTitle().toLowerCase(Locale.ROOT))
                        + (weightsNames.isEmpty() ? "." : " (pre-trained: " + formatList(weightsNames, "and") + ").")
                : " Weights started Glorot-uniform.";
        return "We trained the convolutional network %s with %s activations, following Tsvetkov et al. (2023).%s%s"
                .formatted(
                        formatList(
                                runs.stream()
                                        .map(RunSettings::getNetwork)
                                        .distinct()
                                        .map(this::describeNetwork)
                                        .toList(),
                                "and"),
                        formatValues(
                                runs,
                                run -> run.getActivation().getTitle()
                                        + (run.isDefault(Settings.ACTIVATION_CEILING)
                                                ? ""
                                                : " (capped at " + Settings.ACTIVATION_CEILING.formatValueIn(run)
                                                        + ")")),
                        widthText,
                        initialisationText);
    }

    private String describeNetwork(NetworkDefinition network) {
        String parameterCounts = formatValues(
                runs.stream()
                        .filter(run -> run.getNetwork().equals(network))
                        .collect(Collectors.toMap(
                                run -> List.of(run.getBottleneck(), snapshot.getClassCount(run)),
                                run -> run,
                                (first, _) -> first,
                                LinkedHashMap::new))
                        .values()
                        .stream()
                        .toList(),
                run -> TextFormats.formatCount(
                        run.buildGraph(snapshot.getClassCount(run)).countParameters()));
        return network.name() + " (" + NetworkLabels.computeArchitectureHash(network) + ", " + parameterCounts
                + " parameters: "
                + network.layers().stream()
                        .map(layer -> Stream.concat(
                                        Stream.of(layer.getTitle()),
                                        layer.getEffectiveOverrides().listLabels().stream())
                                .collect(Collectors.joining(", ")))
                        .collect(Collectors.joining("; "))
                + ")";
    }

    private String describeNoise() {
        if (runs.stream().allMatch(run -> run.getSigma() == 0)) {
            return "";
        }
        String sigmaText = snapshot.experiment().searchesSigma()
                ? "chosen by a search"
                : Stream.of(Activation.values())
                        .filter(activation -> runs.stream().anyMatch(run -> run.getActivation() == activation))
                        .map(activation -> formatNumbers(runs.stream()
                                        .filter(run -> run.getActivation() == activation)
                                        .map(RunSettings::getSigma))
                                + " with " + activation.getTitle())
                        .collect(Collectors.joining(", and "));
        boolean hasOverrides = runs.stream()
                .map(RunSettings::getNetwork)
                .distinct()
                .flatMap(network -> network.layers().stream())
                .anyMatch(layer -> !layer.getEffectiveOverrides().listLabels().isEmpty());
        return "%s was applied after %s, %s; σ was %s.%s"
                .formatted(
                        hasOverrides ? "Except where a layer above says otherwise, Gaussian noise" : "Gaussian noise",
                        formatValues(
                                runs,
                                run -> run.isDefault(Settings.NOISE_LAYERS)
                                        ? "every hidden activation"
                                        : "the activations of layer " + run.get(Settings.NOISE_LAYERS)),
                        formatValues(
                                runs,
                                run -> run.get(Settings.NOISE_PHASE).getTitle().toLowerCase(Locale.ROOT)),
                        sigmaText,
                        " With ε a standard normal sample, drawn afresh for each unit and image, an activation y became "
                                + formatValues(runs, run -> switch (run.get(Settings.NOISE_TYPE)) {
                                    case ADDITIVE -> "y + σε";
                                    case MULTIPLICATIVE -> "y(1 + σε)";
                                    case POISSON -> "y + σε√|y| (with no gradient through the noise)";
                                    case CORRELATED -> "y + σε (except that all positions of a channel shared one ε)";
                                })
                                + ".");
    }

    /// Returns a sentence about `setting`, or an empty string if every run has its default.
    ///
    /// @param format has one `%s`, for the values
    private String describeIfChanged(Setting<Double> setting, String format) {
        return runs.stream().allMatch(run -> run.isDefault(setting))
                ? ""
                : " " + format.formatted(formatNumbers(runs.stream().map(run -> run.get(setting))));
    }

    private String describeData() {
        String conditions = formatList(
                runs.stream()
                        .map(run -> switch (run.getCondition()) {
                            case NATURAL -> "with their own labels";
                            case SHUFFLED_LABELS ->
                                "with "
                                        + (run.getShuffledFraction() == 1
                                                ? "their"
                                                : TextFormats.formatPercent(run.getShuffledFraction()) + " of their")
                                        + " labels shuffled once for each seed";
                            case RANDOM_PIXELS ->
                                "replaced by Gaussian random pixels with CIFAR-10's channel statistics and balanced random labels";
                        })
                        .distinct()
                        .toList(),
                "or");
        return "The training set was the first %s images of each of the %s classes of %s, %s. Images were %s, and %s.%s%s"
                .formatted(
                        formatValues(runs, run -> TextFormats.formatCount(run.getImagesPerClass())),
                        formatValues(runs, run -> String.valueOf(snapshot.getClassCount(run))),
                        snapshot.getDataName(),
                        conditions,
                        formatValues(
                                runs,
                                run -> run.getNetwork().imagenetScaling()
                                        ? "standardised by ImageNet's channel statistics"
                                        : "each standardised to mean 0 and deviation 1"),
                        formatValues(runs, run -> switch (run.get(Settings.AUGMENTATION)) {
                            case NONE -> "not augmented";
                            case SHIFT -> "randomly shifted in training by up to a sixteenth of their width";
                            case SHIFT_FLIP ->
                                "randomly mirrored and shifted in training by up to a sixteenth of their width";
                        }),
                        describeIfChanged(
                                Settings.INPUT_BLUR,
                                "They were then blurred by a Gaussian with a deviation of %s pixels."),
                        describeIfChanged(
                                Settings.INPUT_NOISE,
                                "Fresh Gaussian noise with a deviation of %s was added to them at every presentation, in training and in testing."));
    }

    private String describeTraining() {
        return "Training minimised the cross-entropy by %s, with batches of %s, for %s epochs (%s steps), from a learning rate of %s that was multiplied by %s every %s steps%s.%s"
                .formatted(
                        formatValues(runs, run -> switch (run.get(Settings.OPTIMIZER)) {
                            case SGD -> "SGD (momentum " + Settings.MOMENTUM.formatValueIn(run) + ")";
                            case ADAM -> "Adam (β = 0.9 and 0.999, ε = 1e-8)";
                        }),
                        formatValues(runs, run -> TextFormats.formatCount(run.getBatchSize())),
                        formatValues(runs, run -> TextFormats.formatCount(run.getEpochs())),
                        formatValues(
                                runs,
                                run -> TextFormats.formatCount(StepCounts.compute(run, snapshot.getClassCount(run))
                                        .totalSteps())),
                        formatNumbers(runs.stream().map(RunSettings::getLearningRate)),
                        formatNumbers(runs.stream().map(RunSettings::getDecay)),
                        formatValues(
                                runs,
                                run -> TextFormats.formatCount(StepCounts.compute(run, snapshot.getClassCount(run))
                                        .decayPeriod())),
                        runs.stream().anyMatch(run -> !run.isDefault(Settings.INVERSE_TIME_DECAY))
                                ? " and divided by 1 + d × step, with d = "
                                        + formatNumbers(runs.stream().map(run -> run.get(Settings.INVERSE_TIME_DECAY)))
                                : "",
                        describeIfChanged(
                                Settings.WEIGHT_DECAY,
                                "A weight decay of %s applied to the convolution and dense weights."));
    }

    private String describeMetric() {
        String trainingMetricText = "Accuracy is the running training accuracy of the last epoch.";
        return switch (snapshot.experiment().study().orElse(StudyType.NOISE_SWEEP)) {
            case NOISE_SWEEP, CAPACITY, LAYER_NOISE -> trainingMetricText;
            case CONSTRAINTS ->
                "Hidden noise, input noise, blur, weight decay and augmentation were each applied on their own, and compared with a network without any. "
                        + trainingMetricText;
            case BOTTLENECK -> "Accuracy is on the whole test set.";
            case DIETS ->
                "As in Mehrer et al. (2017), the same network was trained on each diet; the number of images is the mean over a diet's categories.";
            case ROBUSTNESS ->
                "Each trained network was tested on the whole test set, turned grey and degraded: "
                        + options.get(Settings.DEGRADATION).stream()
                                .map(degradation -> degradation.getTitle().toLowerCase(Locale.ROOT)
                                        + (switch (degradation) {
                                                    case UNIFORM, SALT_AND_PEPPER, CONTRAST -> " at levels %s";
                                                    case LOW_PASS, HIGH_PASS ->
                                                        " with a Gaussian deviation of %s pixels";
                                                    case PHASE_SCRAMBLING -> " with phase shifts of up to %s degrees";
                                                    case ROTATION -> " by %s degrees";
                                                })
                                                .formatted(formatNumbers(
                                                        options.get(Settings.getLevelSetting(degradation)).stream())))
                                .collect(Collectors.joining("; "))
                        + ".";
            case PERTURBED ->
                "Each trained network was tested on its training images, with each value replaced by U(0, 1) with probability "
                        + formatNumbers(options.get(Settings.REPLACED).stream()) + ".";
            case FINDER ->
                trainingMetricText
                        + " For each seed, the σ at which it falls halfway from its noiseless value to chance was bracketed by doubling and bisection to within %s, and then interpolated linearly."
                                .formatted(TextFormats.formatPercent(options.get(Settings.TOLERANCE)));
        };
    }

    private String describeAggregation() {
        List<String> seeds = runs.stream()
                .map(run -> String.valueOf(run.getSeed()))
                .distinct()
                .toList();
        long excludedCount = snapshot.entries().stream()
                .filter(entry -> entry.getIncludedResult().isEmpty())
                .count();
        return (seeds.size() == 1
                        ? "Results are from one seed (" + seeds.getFirst() + ")."
                        : "Results are means over %d seeds (%s), with the %s."
                                .formatted(
                                        seeds.size(),
                                        formatNumbers(runs.stream().map(run -> (double) run.getSeed()))
                                                .replace(" or ", " and "),
                                        options.get(Settings.INTERVAL).getTitle()))
                + (excludedCount == 0
                        ? ""
                        : " Of %s, %s diverged, failed or had not finished, and are left out."
                                .formatted(
                                        TextFormats.formatQuantity(runs.size(), "run"),
                                        TextFormats.formatCount(excludedCount)));
    }

    private String describeSoftware() {
        List<String> descriptions = snapshot.listResults().stream()
                .flatMap(run -> run.record().provenance().stream())
                .distinct()
                .map(provenance -> "Capacity Lab %s (%s engine; %s; %s)"
                        .formatted(
                                provenance.version(),
                                provenance.engine(),
                                provenance.device(),
                                provenance.precision().getKeyword()))
                .distinct()
                .sorted()
                .toList();
        return descriptions.isEmpty() ? "" : "Runs used " + formatList(descriptions, "and") + ".";
    }
}
