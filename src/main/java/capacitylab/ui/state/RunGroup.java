package capacitylab.ui.state;

import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.run.RunResult;
import capacitylab.settings.RunSettings;
import java.util.List;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.IntegerProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleIntegerProperty;

/// The runs that one press of Train starts, which share a directory.
///
/// @param number the group's permanent number; 0 until the index on disk has assigned it
/// @param needsRepair whether a run is known to be damaged or to have lost its weights
public record RunGroup(
        IntegerProperty number,
        BooleanProperty needsRepair,
        ExperimentDirectory directory,
        Experiment experiment,
        List<RunRow> rows) {
    /// Creates a group with a row for each run of `experiment`, filled in from the matching entry of `results`.
    static RunGroup create(
            int initialNumber, ExperimentDirectory directory, Experiment experiment, List<RunResult> results) {
        var number = new SimpleIntegerProperty(initialNumber);
        List<RunRow> rows = experiment.expandRuns().stream()
                .map(settings -> new RunRow(number, settings))
                .toList();
        rows.forEach(row -> row.result.set(results.stream()
                .filter(run -> run.getSettings().equals(row.settings))
                .findFirst()));
        return new RunGroup(number, new SimpleBooleanProperty(), directory, experiment, rows);
    }

    /// Returns the results of the runs that have started.
    public List<RunResult> getResults() {
        return rows.stream().flatMap(row -> row.result.get().stream()).toList();
    }

    /// Returns whether every run has reached a final status.
    public boolean isDone() {
        return rows.stream().allMatch(RunRow::isDone);
    }

    /// Returns the settings of the runs that the noise slider controls, which excludes a noise-free baseline.
    public List<RunSettings> getNoiseControlledRuns() {
        double maxSigma =
                rows.stream().mapToDouble(row -> row.settings.getSigma()).max().orElse(0);
        return rows.stream()
                .map(row -> row.settings)
                .filter(run -> run.getSigma() == maxSigma)
                .toList();
    }
}
