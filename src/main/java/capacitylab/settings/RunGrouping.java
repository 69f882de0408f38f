package capacitylab.settings;

import capacitylab.network.Bottleneck;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/// Compares and describes runs by their settings. The settings that all of a figure's runs share appear in its
/// caption, and the others in its panel titles. The condition and the seed are never compared, because a series'
/// colour encodes the condition and results are averaged over seeds.
public final class RunGrouping {
    /// The settings that are compared, in the order in which captions list them.
    private static final List<Setting<?>> COMPARED_SETTINGS = Settings.moveToFront(
            List.of(
                    Settings.DIET,
                    Settings.START,
                    Settings.SIGMA,
                    Settings.SHUFFLED_SHARE,
                    Settings.NETWORK,
                    Settings.ACTIVATION,
                    Settings.BOTTLENECK,
                    Settings.IMAGES_PER_CLASS,
                    Settings.BATCH,
                    Settings.EPOCHS,
                    Settings.LEARNING_RATE,
                    Settings.DECAY,
                    Settings.INVERSE_TIME_DECAY),
            Settings.RUN_SETTINGS.stream()
                    .filter(setting ->
                            !Set.of(Settings.CONDITION, Settings.SEED).contains(setting))
                    .toList());

    private RunGrouping() {}

    /// Returns the values of `settings` in `run`, as phrases separated by commas.
    public static String describeSettings(RunSettings run, Collection<Setting<?>> settings) {
        return COMPARED_SETTINGS.stream()
                .filter(setting -> settings.contains(setting) && setting.appliesTo(run))
                .map(setting -> setting.describeValueIn(run))
                .filter(description -> !description.isEmpty())
                .collect(Collectors.joining(", "));
    }

    /// Returns a key that is equal for runs that differ only in their condition, their seed and `ignoredSettings`.
    public static List<Object> createGroupKey(Set<Setting<?>> ignoredSettings, RunSettings run) {
        var key = new ArrayList<>(COMPARED_SETTINGS.size());
        for (Setting<?> setting : COMPARED_SETTINGS) {
            key.add(ignoredSettings.contains(setting) ? setting : run.get(setting));
        }
        return key;
    }

    /// Returns a mutable set of the settings that differ among those of `runs` that they apply to.
    public static Set<Setting<?>> findVaryingSettings(List<RunSettings> runs) {
        var varyingSettings = new HashSet<>(COMPARED_SETTINGS);
        varyingSettings.removeIf(setting -> isConstant(setting, runs));
        // The caption of DECAY includes the period, and labels the runs that have no inverse-time decay.
        if (varyingSettings.contains(Settings.DECAY_EVERY) || varyingSettings.contains(Settings.INVERSE_TIME_DECAY)) {
            varyingSettings.add(Settings.DECAY);
        }
        return varyingSettings;
    }

    /// Returns a mutable set of the settings that [#findVaryingSettings] omits.
    public static Set<Setting<?>> findSharedSettings(List<RunSettings> runs) {
        var sharedSettings = new HashSet<>(COMPARED_SETTINGS);
        sharedSettings.removeAll(findVaryingSettings(runs));
        return sharedSettings;
    }

    /// Returns a mutable set of the settings that must appear in panel titles. Colour and dash pattern distinguish
    /// the other settings.
    public static Set<Setting<?>> findPanelSettings(List<RunSettings> runs) {
        Set<Setting<?>> varyingSettings = findVaryingSettings(runs);
        long bottleneckCount = runs.stream()
                .map(RunSettings::getBottleneck)
                .filter(Bottleneck::isEnabled)
                .distinct()
                .count();
        if (bottleneckCount < 2) {
            varyingSettings.remove(Settings.BOTTLENECK);
        }
        return varyingSettings;
    }

    private static boolean isConstant(Setting<?> setting, List<RunSettings> runs) {
        return runs.stream()
                .filter(setting::appliesTo)
                .<Object>map(run -> run.get(setting))
                .distinct()
                .skip(1)
                .findAny()
                .isEmpty();
    }
}
