package capacitylab.settings;

import capacitylab.data.ClassSelection;
import capacitylab.data.Condition;
import capacitylab.data.transform.Degradation;
import capacitylab.engine.Batch;
import capacitylab.engine.Precision;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.network.Augmentation;
import capacitylab.network.Bottleneck;
import capacitylab.network.LayerOverrides;
import capacitylab.network.LayerSelection;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.NetworkLabels;
import capacitylab.network.NoisePhase;
import capacitylab.network.NoiseType;
import capacitylab.network.Optimizer;
import capacitylab.settings.Setting.Scope;
import capacitylab.settings.SettingType.Choice;
import capacitylab.settings.SettingType.Flag;
import capacitylab.settings.SettingType.InstanceOf;
import capacitylab.settings.SettingType.IntegerRange;
import capacitylab.settings.SettingType.ListOf;
import capacitylab.settings.SettingType.RealRange;
import capacitylab.stats.IntervalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The registry, which declares every setting of a run, a study and a figure.
///
/// A run's ID hashes its settings in the order of their declarations. A new setting of a run therefore goes after the
/// existing ones and has a default that leaves training unchanged. Never reorder them or change a key or a default.
public final class Settings {
    private static final List<Setting<?>> REGISTERED_SETTINGS = new ArrayList<>();

    private static final int MAX_LEVEL_COUNT = 200;
    private static final RealRange SIGMA_RANGE = new RealRange(0, LayerOverrides.MAX_SIGMA);
    private static final RealRange FRACTION_RANGE = new RealRange(0, 1);
    private static final List<Double> DEFAULT_LEVELS =
            IntStream.rangeClosed(0, 10).mapToObj(step -> step / 20.0).toList();

    public static final Setting<NetworkDefinition> NETWORK = register(
            Scope.RUN,
            new Setting.Builder<>(
                            "network",
                            "Network",
                            new InstanceOf<>(
                                    NetworkDefinition.class, "a preset or a JSON file", NetworkDefinition::name))
                    .withHelp("The network to train. The window also takes the name of one that you have saved.")
                    .withCaption(run -> NetworkLabels.formatLabel(run.getNetwork())));

    public static final Setting<Condition> CONDITION = register(
            Scope.RUN,
            new Setting.Builder<>("condition", "Condition", new Choice<>(Condition.class))
                    .withHelp(
                            "Natural images have structure to learn. Shuffled labels and random pixels have none, so a network can only memorise."));

    public static final Setting<Double> SIGMA = register(
            Scope.RUN,
            new Setting.Builder<>("sigma", "Noise", SIGMA_RANGE)
                    .withHelp(
                            "The standard deviation of the noise in every hidden unit. The capacity finder starts its search here.")
                    .withCaption(run -> run.getSigma() > 0
                            ? "Noise σ = " + TextFormats.formatNumber(run.getSigma())
                            : run.getNetwork().hasLayerNoise()
                                    ? "Layers' own noise only"
                                    : run.isDefault(Settings.INPUT_NOISE) ? "No noise" : "No hidden noise"));

    public static final Setting<Activation> ACTIVATION = register(
            Scope.RUN,
            new Setting.Builder<>("activation", "Activation", new Choice<>(Activation.class))
                    .withHelp(
                            "ReLU is unbounded, so a network can outgrow its noise. The sigmoid and tanh are bounded, like a firing rate.")
                    .withCaption(run -> run.getActivation().getTitle()));

    public static final Setting<Bottleneck> BOTTLENECK = register(
            Scope.RUN,
            new Setting.Builder<>(
                            "bottleneck",
                            "Bottleneck",
                            new InstanceOf<>(
                                    Bottleneck.class, "none, or 1 to that layer's filters", Bottleneck::toString))
                    .withHelp("The number of filters in the first convolution.")
                    .withCaption(run ->
                            run.getBottleneck().isEnabled() ? "bottleneck " + run.getBottleneck() : "no bottleneck"));

    public static final Setting<Long> SEED = register(
            Scope.RUN,
            new Setting.Builder<>("seed", "Seed", new InstanceOf<>(long.class, "any integer", String::valueOf))
                    .withHelp(
                            "Decides the initial weights, the noise, the order of the images and the random data. The same seed gives the same result."));

    public static final Setting<Integer> IMAGES_PER_CLASS = register(
            Scope.RUN,
            new Setting.Builder<>("imagesPerClass", "Images per class", new IntegerRange(1, 1_000_000))
                    .withHelp(
                            "The training images of each class, at most what the smallest class holds. Fewer are easier to memorise, and take more noise to forget.")
                    .withCaption(run -> TextFormats.formatQuantity(run.getImagesPerClass(), "image") + " per class"));

    /// Batch norm cannot train on one image, so a last batch of one image is merged into the previous batch.
    public static final Setting<Integer> BATCH = register(
            Scope.RUN,
            new Setting.Builder<>("batch", "Batch", new IntegerRange(2, Batch.MAX_IMAGE_COUNT - 1))
                    .withHelp("The number of images that each training step averages over."));

    public static final Setting<Integer> EPOCHS = register(
            Scope.RUN,
            new Setting.Builder<>("epochs", "Epochs", new IntegerRange(1, 100_000))
                    .withHelp(
                            "The number of passes through the training images. Shuffled labels take more than true ones do.")
                    .withCaption(run -> TextFormats.formatQuantity(run.getEpochs(), "epoch")));

    public static final Setting<Double> LEARNING_RATE = register(
            Scope.RUN,
            new Setting.Builder<>("learningRate", "Learning rate", new RealRange(0, 1e6))
                    .withHelp("How far each step moves the weights. If it is too high, a run diverges.")
                    .withCaption(run -> "rate " + TextFormats.formatNumber(run.getLearningRate())));

    public static final Setting<Double> DECAY = register(
            Scope.RUN,
            new Setting.Builder<>("decay", "Decay factor", FRACTION_RANGE)
                    .withHelp("The learning rate is multiplied by this after each epoch, unless a decay period is set.")
                    .withCaption(run -> "×" + TextFormats.formatNumber(run.getDecay())
                            + (run.getDecayInterval() == 0
                                    ? " an epoch"
                                    : " every " + run.getDecayInterval() + " steps")));

    /// This setting has no caption, because the caption of [#DECAY] includes it.
    public static final Setting<Integer> DECAY_EVERY = register(
            Scope.RUN,
            new Setting.Builder<>("decayEvery", "Decay period", new IntegerRange(0, 1_000_000_000))
                    .withUnit("steps")
                    .withHelp("The period between two decays of the learning rate. With 0, it is one epoch.")
                    .withCaption(_ -> ""));

    public static final Setting<Double> MOMENTUM = register(
            Scope.RUN,
            new Setting.Builder<>("momentum", "Momentum", new RealRange(0, 0.999))
                    .withHelp("The fraction of each step that carries on into the next.")
                    .withCaption(run -> run.get(Settings.OPTIMIZER) == Optimizer.SGD
                            ? "momentum " + Settings.MOMENTUM.formatValueIn(run)
                            : ""));

    public static final Setting<Precision> PRECISION = register(
            Scope.RUN,
            new Setting.Builder<>("precision", "GPU precision", new Choice<>(Precision.class))
                    .withHelp(
                            "The precision of a GPU's multiplications. The values run from the most exact to the least.")
                    .withCaption(run -> run.getPrecision() == Precision.TF32
                            ? "default precision"
                            : run.getPrecision().getKeyword()));

    public static final Setting<Double> SHUFFLED_SHARE = register(
            Scope.RUN,
            new Setting.Builder<>("shuffledShare", "Labels shuffled", FRACTION_RANGE)
                    .withDefault(1.0)
                    .withHelp(
                            "The fraction of the labels that the shuffled-labels condition shuffles. A network can still learn from the rest.")
                    .withApplicability(run -> run.getCondition() == Condition.SHUFFLED_LABELS)
                    .withCaption(run -> run.getShuffledFraction() == 1
                            ? "all labels shuffled"
                            : TextFormats.formatNumber(Math.round(1000 * run.getShuffledFraction()) / 10.0)
                                    + " % of labels shuffled"));

    public static final Setting<WeightInitialisation> START = register(
            Scope.RUN,
            new Setting.Builder<>("start", "Initial weights", new Choice<>(WeightInitialisation.class))
                    .withDefault(WeightInitialisation.RANDOM)
                    .withHelp("Whether the pre-trained weights are ignored, kept fixed or trained further.")
                    .withCaption(run -> run.getInitialisation().getTitle()));

    /// The value is the diet's source in an experiment, and the diet's name in a run.
    public static final Setting<String> DIET = register(
            Scope.RUN,
            new Setting.Builder<>(
                            "diet",
                            "Diet",
                            new InstanceOf<>(
                                    String.class, "living, man-made, or a file from the diet builder", name -> name))
                    .withDefault("")
                    .withHelp("In the diets study, the visual diet to train on instead of the experiment's data.")
                    .withCaption(
                            run -> run.findDiet().map(name -> "Diet " + name).orElse("")));

    public static final Setting<Double> INVERSE_TIME_DECAY = register(
            Scope.RUN,
            new Setting.Builder<>("inverseTimeDecay", "Inverse-time decay", new RealRange(0, 1e6))
                    .withDefault(0.0)
                    .withHelp("The learning rate is also divided by 1 + this × step, counting steps from 0.")
                    .withCaption(run -> run.isDefault(Settings.INVERSE_TIME_DECAY)
                            ? ""
                            : "÷(1 + " + Settings.INVERSE_TIME_DECAY.formatValueIn(run) + " × step)"));

    public static final Setting<Double> ACTIVATION_CEILING = register(
            Scope.RUN,
            new Setting.Builder<>("activationCeiling", "Activation ceiling", new RealRange(0, 1e6))
                    .withDefault(0.0)
                    .withHelp("Caps ReLU at this value, like a maximum firing rate. With 0, there is no ceiling.")
                    .withApplicability(run -> run.getActivation() == Activation.RELU)
                    .withCaption(run -> run.isDefault(Settings.ACTIVATION_CEILING)
                            ? "no ceiling"
                            : "ceiling " + Settings.ACTIVATION_CEILING.formatValueIn(run)));

    public static final Setting<NoiseType> NOISE_TYPE = register(
            Scope.RUN,
            new Setting.Builder<>("noiseType", "Noise type", new Choice<>(NoiseType.class))
                    .withDefault(NoiseType.ADDITIVE)
                    .withHelp(
                            "Multiplicative noise grows with a unit's activation, and Poisson noise with its square root. Correlated noise is shared by all positions of a channel.")
                    .withCaption(run -> run.get(Settings.NOISE_TYPE) == NoiseType.POISSON
                            ? "Poisson noise"
                            : Settings.NOISE_TYPE.formatValueIn(run) + " noise"));

    public static final Setting<NoisePhase> NOISE_PHASE = register(
            Scope.RUN,
            new Setting.Builder<>("noisePhase", "Noise phase", new Choice<>(NoisePhase.class))
                    .withDefault(NoisePhase.ALWAYS)
                    .withHelp("Whether the hidden units have their noise in training, in testing or in both.")
                    .withCaption(run ->
                            "noise " + run.get(Settings.NOISE_PHASE).getTitle().toLowerCase(Locale.ROOT)));

    public static final Setting<LayerSelection> NOISE_LAYERS = register(
            Scope.RUN,
            new Setting.Builder<>(
                            "noiseLayers",
                            "Noisy layers",
                            new InstanceOf<>(
                                    LayerSelection.class,
                                    "all, or layer numbers such as 3, 1+3 or 1-5",
                                    LayerSelection::toString))
                    .withDefault(LayerSelection.ALL)
                    .withHelp("The layers that σ applies to, numbered as in the network's diagram.")
                    .withCaption(run -> run.isDefault(Settings.NOISE_LAYERS)
                            ? "noise in all layers"
                            : (run.get(Settings.NOISE_LAYERS).numbers().size() == 1
                                            ? "noise in layer "
                                            : "noise in layers ")
                                    + run.get(Settings.NOISE_LAYERS)));

    public static final Setting<Double> INPUT_NOISE = register(
            Scope.RUN,
            new Setting.Builder<>("inputNoise", "Input noise", SIGMA_RANGE)
                    .withDefault(0.0)
                    .withHelp(
                            "The standard deviation of the noise that is added to the standardised image at every presentation, as in the eye's receptors."));

    public static final Setting<Double> INPUT_BLUR = register(
            Scope.RUN,
            new Setting.Builder<>("inputBlur", "Input blur", new RealRange(0, 32))
                    .withDefault(0.0)
                    .withUnit("pixels")
                    .withHelp(
                            "The standard deviation of a Gaussian blur of the standardised image, as in the eye's optics. It precedes the input noise."));

    public static final Setting<Double> WEIGHT_DECAY = register(
            Scope.RUN,
            new Setting.Builder<>("weightDecay", "Weight decay", new RealRange(0, 10))
                    .withDefault(0.0)
                    .withHelp(
                            "Adds this multiple of each convolution and dense weight to its gradient, which shrinks the weights."));

    public static final Setting<Optimizer> OPTIMIZER = register(
            Scope.RUN,
            new Setting.Builder<>("optimizer", "Optimiser", new Choice<>(Optimizer.class))
                    .withDefault(Optimizer.SGD)
                    .withHelp(
                            "Stochastic gradient descent (SGD) with momentum, or Adam. Adam ignores the momentum, and usually needs a learning rate near 0.001.")
                    .withCaption(run -> run.get(Settings.OPTIMIZER).getTitle()));

    public static final Setting<Augmentation> AUGMENTATION = register(
            Scope.RUN,
            new Setting.Builder<>("augmentation", "Augmentation", new Choice<>(Augmentation.class))
                    .withDefault(Augmentation.NONE)
                    .withHelp(
                            "Shifts each training image by up to a sixteenth of its width at every presentation, and optionally mirrors half of them.")
                    .withCaption(run -> run.isDefault(Settings.AUGMENTATION)
                            ? "no augmentation"
                            : Settings.AUGMENTATION.formatValueIn(run) + " augmentation"));

    public static final Setting<ClassSelection> CLASSES = register(
            Scope.RUN,
            new Setting.Builder<>(
                            "classes",
                            "Classes",
                            new InstanceOf<>(
                                    ClassSelection.class,
                                    "all, or names joined by +, as in cat+dog",
                                    ClassSelection::toString))
                    .withDefault(ClassSelection.ALL)
                    .withHelp("The classes to train and test on. Their letter case and order do not matter."));

    public static final Setting<List<Double>> SIGMOID_SIGMA = register(
            Scope.STUDY,
            new Setting.Builder<>(
                            "sigmoidSigma", "Noise with a sigmoid", new ListOf<>(SIGMA_RANGE, 0, Integer.MAX_VALUE))
                    .withDefault(List.of())
                    .withHelp(
                            "Replaces sigma in runs with a sigmoid, which tolerates far less noise. If it is empty, they use sigma."));

    public static final Setting<Boolean> SAME_STEPS = register(
            Scope.STUDY,
            new Setting.Builder<>("sameSteps", "Same number of steps", new Flag())
                    .withDefault(false)
                    .withHelp("Gives smaller data sets the steps and the decay of the largest, to the nearest epoch."));

    public static final Setting<List<Degradation>> DEGRADATION = register(
            Scope.STUDY,
            new Setting.Builder<>(
                            "degradation",
                            "Degradations",
                            new ListOf<>(new Choice<>(Degradation.class), 0, Integer.MAX_VALUE))
                    .withDefault(List.of(
                            Degradation.UNIFORM,
                            Degradation.SALT_AND_PEPPER,
                            Degradation.LOW_PASS,
                            Degradation.HIGH_PASS))
                    .withHelp("Damage to a grey test image, which no network meets in training."));

    public static final Setting<List<Double>> LEVEL = register(
            Scope.STUDY,
            new Setting.Builder<>("level", "Noise levels", new ListOf<>(FRACTION_RANGE, 1, MAX_LEVEL_COUNT))
                    .withDefault(DEFAULT_LEVELS)
                    .withHelp("The levels of uniform and salt-and-pepper noise in the robustness study."));

    public static final Setting<List<Double>> BLUR = register(
            Scope.STUDY,
            new Setting.Builder<>("blur", "Filter deviations", createLevelList(Degradation.LOW_PASS))
                    .withDefault(IntStream.rangeClosed(1, 9)
                            .mapToObj(step -> step / 2.0)
                            .toList())
                    .withUnit("pixels")
                    .withHelp(
                            "The standard deviations of the low-pass and high-pass filters in the robustness study."));

    public static final Setting<List<Double>> CONTRAST = register(
            Scope.STUDY,
            new Setting.Builder<>("contrast", "Contrasts", createLevelList(Degradation.CONTRAST))
                    .withDefault(List.of(0.01, 0.03, 0.05, 0.1, 0.15, 0.3, 0.5, 1.0))
                    .withHelp("The contrasts in the robustness study, as fractions of the original contrast."));

    public static final Setting<List<Double>> PHASE_SHIFT = register(
            Scope.STUDY,
            new Setting.Builder<>("phaseShift", "Phase shifts", createLevelList(Degradation.PHASE_SCRAMBLING))
                    .withDefault(List.of(0.0, 30.0, 60.0, 90.0, 120.0, 150.0, 180.0))
                    .withUnit("degrees")
                    .withHelp("The largest phase shifts of phase scrambling in the robustness study."));

    public static final Setting<List<Double>> ROTATION = register(
            Scope.STUDY,
            new Setting.Builder<>("rotation", "Rotations", createLevelList(Degradation.ROTATION))
                    .withDefault(List.of(0.0, 90.0, 180.0, 270.0))
                    .withUnit("degrees")
                    .withHelp("The anticlockwise rotations in the robustness study."));

    public static final Setting<List<Double>> REPLACED = register(
            Scope.STUDY,
            new Setting.Builder<>("replaced", "Fractions replaced", new ListOf<>(FRACTION_RANGE, 1, MAX_LEVEL_COUNT))
                    .withDefault(DEFAULT_LEVELS)
                    .withHelp(
                            "The fractions of a memorised image's values that the perturbed-exemplars study replaces."));

    public static final Setting<Double> TOLERANCE = register(
            Scope.STUDY,
            new Setting.Builder<>("tolerance", "Search tolerance", new RealRange(0.01, 0.5))
                    .withDefault(0.1)
                    .withHelp("The capacity finder stops when it has bracketed σ to within this fraction."));

    public static final Setting<IntervalType> INTERVAL = register(
            Scope.FIGURE,
            new Setting.Builder<>("interval", "Interval over seeds", new Choice<>(IntervalType.class))
                    .withDefault(IntervalType.RANGE)
                    .withHelp(
                            "The band over seeds: their range, ±1 standard deviation, or Student's 95 % confidence interval."));

    public static final Setting<Boolean> SHOW_SEEDS = register(
            Scope.FIGURE,
            new Setting.Builder<>("showSeeds", "Each seed", new Flag())
                    .withDefault(false)
                    .withHelp("Shows each seed's result as a dot."));

    public static final Setting<Boolean> PUBLISHED = register(
            Scope.FIGURE,
            new Setting.Builder<>("published", "Published", new Flag())
                    .withDefault(true)
                    .withHelp(
                            "Shows the paper's curves, as a model read them off its plots, and the verdicts. The default applies only to a study that follows the paper's protocol."));

    public static final Setting<Boolean> PEOPLE = register(
            Scope.FIGURE,
            new Setting.Builder<>("people", "People", new Flag())
                    .withDefault(false)
                    .withHelp(
                            "In the robustness study, shows five observers under uniform noise, on other images (Geirhos et al., 2018)."));

    // These are initialised after every declaration, so they must stay last.

    /// Every setting, in the order of declaration.
    public static final List<Setting<?>> ALL = List.copyOf(REGISTERED_SETTINGS);

    /// The settings of a run, in the order of their JSON.
    public static final List<Setting<?>> RUN_SETTINGS = listByScope(Scope.RUN);

    private Settings() {}

    /// Returns the settings of `scope`, in the order of declaration.
    public static List<Setting<?>> listByScope(Scope scope) {
        return REGISTERED_SETTINGS.stream()
                .filter(setting -> setting.getScope() == scope)
                .toList();
    }

    /// Returns the setting whose key is `rawKey`, ignoring letter case, hyphens, underscores and spaces.
    ///
    /// @throws UserFacingException if there is none
    public static Setting<?> getByKey(String rawKey) {
        String normalisedKey = rawKey.replaceAll("[-_\\s]", "");
        Optional<Setting<?>> match = ALL.stream()
                .filter(setting -> setting.getKey().equalsIgnoreCase(normalisedKey))
                .findFirst();
        return match.orElseThrow(() -> new UserFacingException("'%s' is not a setting; the settings are %s"
                .formatted(rawKey, ALL.stream().map(Setting::getKey).sorted().collect(Collectors.joining(", ")))));
    }

    /// Returns `settings` with those that are in `leadingSettings` moved to the front, in the order of
    /// `leadingSettings`.
    public static List<Setting<?>> moveToFront(List<Setting<?>> leadingSettings, List<Setting<?>> settings) {
        return Stream.concat(leadingSettings.stream().filter(settings::contains), settings.stream())
                .distinct()
                .toList();
    }

    /// Returns the setting that lists the levels at which the robustness study tests `degradation`.
    public static Setting<List<Double>> getLevelSetting(Degradation degradation) {
        return switch (degradation) {
            case UNIFORM, SALT_AND_PEPPER -> LEVEL;
            case LOW_PASS, HIGH_PASS -> BLUR;
            case CONTRAST -> CONTRAST;
            case PHASE_SCRAMBLING -> PHASE_SHIFT;
            case ROTATION -> ROTATION;
        };
    }

    private static ListOf<Double> createLevelList(Degradation degradation) {
        return new ListOf<>(new RealRange(0, degradation.getMaxLevel()), 1, MAX_LEVEL_COUNT);
    }

    private static <T> Setting<T> register(Scope scope, Setting.Builder<T> declaration) {
        Setting<T> setting = declaration.build(scope, listByScope(scope).size());
        REGISTERED_SETTINGS.add(setting);
        return setting;
    }
}
