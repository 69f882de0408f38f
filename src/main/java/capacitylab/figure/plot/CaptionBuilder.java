package capacitylab.figure.plot;

import capacitylab.engine.Precision;
import capacitylab.network.NetworkLabels;
import capacitylab.run.RunResult;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the caption text for the data set and the settings that a figure's runs share.
public final class CaptionBuilder {
    private CaptionBuilder() {}

    /// Returns the caption sentences that name the data set and the non-default settings that `runs` share.
    ///
    /// @param displayedSettings the settings to omit, because the axes, headings or legend already show them
    public static String buildCaption(
            String dataSetName, List<RunSettings> runs, List<RunResult> results, Set<Setting<?>> displayedSettings) {
        Set<Setting<?>> settings = RunGrouping.findSharedSettings(runs);
        settings.removeAll(displayedSettings);
        if (runs.getFirst().getPrecision() == Precision.TF32) {
            settings.remove(Settings.PRECISION);
        }
        Optional<RunSettings> partlyShuffledRun =
                runs.stream().filter(run -> run.getShuffledFraction() < 1).findFirst();
        String shuffledFractionText = settings.remove(Settings.SHUFFLED_SHARE)
                ? partlyShuffledRun
                        .map(run -> ", " + RunGrouping.describeSettings(run, Set.of(Settings.SHUFFLED_SHARE)))
                        .orElse("")
                : "";
        String pretrainedText = results.stream()
                .flatMap(run -> run.record().pretrained().stream())
                .map(weights -> " Pre-trained: " + weights.name() + ".")
                .distinct()
                .collect(Collectors.joining());
        if (pretrainedText.isEmpty()) {
            settings.remove(Settings.START);
        }
        settings.removeIf(runs.getFirst()::isDefault);
        List<Long> seeds = runs.stream().map(RunSettings::getSeed).distinct().toList();
        String seedText = seeds.size() == 1 ? "seed " + seeds.getFirst() : seeds.size() + " seeds";
        String networkText = settings.remove(Settings.NETWORK) ? describeNetwork(runs, results) : "";
        return Stream.of(networkText, RunGrouping.describeSettings(runs.getFirst(), settings), seedText)
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(
                        ", ",
                        "Data: " + dataSetName + shuffledFractionText
                                + (networkText.isEmpty() ? ". Settings: " : ". Network: "),
                        "." + pretrainedText));
    }

    /// Returns the label of the network that `runs` share, with its parameter count if they share that too.
    private static String describeNetwork(List<RunSettings> runs, List<RunResult> results) {
        boolean sameParameterCount =
                runs.stream().map(RunSettings::getBottleneck).distinct().count() == 1
                        && results.stream()
                                        .map(run -> run.record().data().classes())
                                        .distinct()
                                        .count()
                                == 1;
        return sameParameterCount
                ? results.getFirst().record().describeNetwork()
                : NetworkLabels.formatLabel(runs.getFirst().getNetwork());
    }
}
