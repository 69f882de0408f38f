package capacitylab.experiment;

import capacitylab.data.Condition;
import capacitylab.format.TextFormats;
import capacitylab.run.RunRecord;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Creates labels for trained networks that are displayed together. Each label names the network, its data set, its σ
/// and any other setting that differs between the networks.
public final class ComparisonLabels {
    private ComparisonLabels() {}

    /// Returns a label for each group. Labels that the settings do not distinguish end in the run's ID.
    ///
    /// @param groups for each configuration, the runs of its seeds
    public static List<String> createLabels(List<List<RunRecord>> groups) {
        Set<Setting<?>> varyingSettings = RunGrouping.findVaryingSettings(
                groups.stream().map(group -> group.getFirst().settings()).toList());
        varyingSettings.removeAll(Set.of(Settings.NETWORK, Settings.SIGMA, Settings.DIET));
        List<String> labels = groups.stream()
                .map(group -> describeGroup(group, varyingSettings))
                .toList();
        return IntStream.range(0, groups.size())
                .mapToObj(index -> Collections.frequency(labels, labels.get(index)) > 1
                        ? labels.get(index) + ", run "
                                + groups.get(index).getFirst().computeId()
                        : labels.get(index))
                .toList();
    }

    private static String describeGroup(List<RunRecord> group, Set<Setting<?>> varyingSettings) {
        RunRecord record = group.getFirst();
        RunSettings settings = record.settings();
        return Stream.of(
                        RunGrouping.describeSettings(settings, Set.of(Settings.NETWORK)) + " on "
                                + record.data().name(),
                        settings.getCondition() == Condition.NATURAL
                                ? ""
                                : settings.getCondition().getTitle().toLowerCase(Locale.ROOT),
                        "σ = " + TextFormats.formatNumber(record.getCurrentSigma()),
                        RunGrouping.describeSettings(settings, varyingSettings),
                        group.size() == 1 ? "seed " + settings.getSeed() : "")
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }
}
