package capacitylab.cli;

import capacitylab.data.DataSet;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.stream.Collectors;

/// Formats the heading that `run` prints before training, so that a wrong data set or sweep is noticed immediately.
final class RunHeading {
    private static final int MAX_LISTED_CLASSES = 12;

    private RunHeading() {}

    /// Returns the run count, the data and its classes and, if they differ from `sigma`, the sigmoid's noise
    /// levels.
    ///
    /// @param executor the description of the engine or cluster that trains the runs
    static String formatHeading(Experiment experiment, ExperimentDataSets dataSets, int runCount, String executor) {
        boolean isApproximate = experiment.searchesSigma();
        String heading = "%s%s on %s, with %s%n%s"
                .formatted(
                        isApproximate ? "About " : "",
                        TextFormats.formatQuantity(runCount, "run"),
                        dataSets.listDataSets().stream()
                                .map(data -> data.getName() + " (" + data.describeContents() + ")")
                                .collect(Collectors.joining(" and ")),
                        executor,
                        ExperimentDataSets.selectLargestRuns(experiment).stream()
                                .map(run -> formatClasses(dataSets.getDataSet(run)))
                                .collect(Collectors.joining(System.lineSeparator())));
        boolean hasSigmoidSigma =
                !experiment.parseOptions().get(Settings.SIGMOID_SIGMA).isEmpty()
                        && experiment.expandRuns().stream().anyMatch(run -> run.getActivation() == Activation.SIGMOID);
        return hasSigmoidSigma
                ? "%s%nRuns with a sigmoid use sigmoidSigma = %s"
                        .formatted(heading, experiment.formatSetting(Settings.SIGMOID_SIGMA))
                : heading;
    }

    private static String formatClasses(DataSet data) {
        List<String> names = data.getClassNames();
        return TextFormats.formatCount(names.size()) + " classes: "
                + names.stream()
                        .limit(MAX_LISTED_CLASSES)
                        .map(TextFormats::replaceControlCharacters)
                        .collect(Collectors.joining(", "))
                + (names.size() > MAX_LISTED_CLASSES
                        ? " and " + TextFormats.formatCount(names.size() - MAX_LISTED_CLASSES) + " more"
                        : "");
    }
}
