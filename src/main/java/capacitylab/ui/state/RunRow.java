package capacitylab.ui.state;

import capacitylab.figure.LearningCurvesFigure;
import capacitylab.format.TextFormats;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.NetworkLabels;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import capacitylab.worker.WorkerEvent;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyIntegerProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;

/// One run in the Bench's list, which is updated during training.
public final class RunRow {
    private static final Map<String, NetworkDefinition> PRESETS_BY_NAME = new ConcurrentHashMap<>();

    /// The number of the run's group.
    private final ReadOnlyIntegerProperty groupNumber;

    public final RunSettings settings;
    /// Empty until the run has started.
    public final ObjectProperty<Optional<RunResult>> result = new SimpleObjectProperty<>(Optional.empty());
    /// The first-layer weights that the worker last sent. If empty, they must be read from the run's checkpoint.
    public List<Float> liveFilterWeights = List.of();

    /// Whether the run has no result because its stored files could not be read.
    public boolean damaged;

    RunRow(ReadOnlyIntegerProperty groupNumber, RunSettings settings) {
        this.groupNumber = groupNumber;
        this.settings = settings;
    }

    /// Returns the run's number, condition and constraints, which follow changes of its noise.
    public ObservableValue<String> titleProperty() {
        String optionsText = describeOptions(settings);
        return numberTextProperty()
                .flatMap(numberText -> result.map(run -> "%s  %s, %s%s%s%s%s"
                        .formatted(
                                numberText,
                                settings.getCondition().getTitle(),
                                describeNoise(settings, run.map(RunResult::record)),
                                settings.getBottleneck().isEnabled() ? ", bottleneck " + settings.getBottleneck() : "",
                                settings.findPretrainedStart()
                                        .map(initialisation -> ", " + initialisation.getKeyword())
                                        .orElse(""),
                                optionsText.isEmpty() ? "" : ", " + optionsText,
                                isPreset(settings.getNetwork())
                                        ? ""
                                        : ", " + NetworkLabels.formatLabel(settings.getNetwork()))));
    }

    /// Returns the group's number as text, which is empty until the number is assigned.
    public ObservableValue<String> numberTextProperty() {
        return groupNumber.map(value -> value.intValue() == 0 ? "" : value.toString());
    }

    /// Returns all of the run's settings, and its parameter count once it has started.
    public String describeSettings() {
        return LearningCurvesFigure.describeRun(settings)
                + result.get()
                        .map(run -> ". "
                                + TextFormats.formatQuantity(
                                        run.record().buildGraph().countParameters(), "parameter"))
                        .orElse("");
    }

    /// Returns the condition, the noise, the options and the data of `run`, and its network unless that is a preset.
    public static String describeRun(RunResult run) {
        String noiseText = describeNoise(run.getSettings(), Optional.of(run.record()));
        String optionsText = describeOptions(run.getSettings());
        return run.getSettings().getCondition().getTitle() + ", " + noiseText + ", "
                + (optionsText.isEmpty() ? "" : optionsText + ", ")
                + run.record().data().name()
                + (isPreset(run.getSettings().getNetwork())
                        ? ""
                        : ", " + run.record().describeNetwork());
    }

    /// Returns the optional settings that differ from their defaults, such as "input noise 1.3, Adam", or empty text
    /// if there are none. It omits the initialisation.
    public static String describeOptions(RunSettings settings) {
        return describeOptions(settings, Settings.RUN_SETTINGS);
    }

    /// Returns [#describeOptions(RunSettings)], restricted to `candidates`.
    public static String describeOptions(RunSettings settings, Collection<Setting<?>> candidates) {
        return RunGrouping.describeSettings(
                settings,
                candidates.stream()
                        .filter(setting -> setting.equals(Settings.DECAY)
                                ? settings.getDecayInterval() > 0
                                : !setting.equals(Settings.START)
                                        && setting.getDefaultValue().isPresent()
                                        && !settings.isDefault(setting))
                        .toList());
    }

    /// Returns whether `network` is an unchanged built-in preset, which its name alone identifies.
    public static boolean isPreset(NetworkDefinition network) {
        return NetworkDefinition.PRESETS.presetNames().contains(network.name())
                && PRESETS_BY_NAME
                        .computeIfAbsent(network.name(), NetworkDefinition.PRESETS::load)
                        .equals(network);
    }

    /// Returns the run's σ as text, with its initial value if it changed during training, and a suffix if a layer
    /// overrides it.
    ///
    /// @param record empty if the run has not started
    public static String describeNoise(RunSettings settings, Optional<RunRecord> record) {
        return record.filter(run -> !run.hasConstantNoise())
                        .map(run -> "σ = " + TextFormats.formatNumber(run.getCurrentSigma()) + " (initially "
                                + TextFormats.formatNumber(settings.getSigma()) + ")")
                        .orElse("σ = " + TextFormats.formatNumber(settings.getSigma()))
                + (settings.getNetwork().hasLayerNoise() ? " + own" : "");
    }

    /// Replaces the result with the record in `update`, and appends its metrics.
    public void applyUpdate(WorkerEvent.RunUpdated update) {
        List<MetricsRecord> earlierMetrics =
                result.get().map(RunResult::metricsRecords).orElse(List.of()).subList(0, update.firstMetricsIndex());
        liveFilterWeights = update.filters();
        result.set(Optional.of(new RunResult(
                update.record(),
                Stream.concat(earlierMetrics.stream(), update.metrics().stream())
                        .toList())));
    }

    /// Changes the status from running to interrupted. Call it when no worker is training the run any longer.
    public void markInterrupted() {
        result.set(result.get()
                .map(run -> run.record().status() == RunStatus.RUNNING ? run.withStatus(RunStatus.INTERRUPTED) : run));
    }

    boolean isDone() {
        return result.get().filter(run -> run.record().status().isFinal()).isPresent();
    }

    /// Returns the σ in use, which differs from the setting after a change during training.
    public double getCurrentSigma() {
        return result.get().map(run -> run.record().getCurrentSigma()).orElse(settings.getSigma());
    }
}
