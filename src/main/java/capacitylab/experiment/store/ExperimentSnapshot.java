package capacitylab.experiment.store;

import capacitylab.data.PerturbationTest;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Assignment;
import capacitylab.experiment.Experiment;
import capacitylab.format.TextFormats;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.EnumMap;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The state of an experiment directory at one point in time.
///
/// @param entries the runs in order, as far as their settings are determined
/// @param errors a message for each run that could not be read
public record ExperimentSnapshot(Experiment experiment, List<RunEntry> entries, List<String> errors) {
    /// A planned run and its result.
    ///
    /// @param result empty until the run has started
    public record RunEntry(RunSettings settings, Optional<RunResult> result) {
        /// Returns the result if it satisfies [RunResult#isIncludedInAnalysis].
        public Optional<RunResult> getIncludedResult() {
            return result.filter(RunResult::isIncludedInAnalysis);
        }

        public boolean isDone(List<PerturbationTest> perturbationTests) {
            return result.filter(run -> run.record().isDone(perturbationTests)).isPresent();
        }
    }

    /// Returns a snapshot in which no run has started.
    public static ExperimentSnapshot createEmpty(Experiment experiment) {
        return new ExperimentSnapshot(
                experiment,
                experiment.expandRuns().stream()
                        .map(run -> new RunEntry(run, Optional.empty()))
                        .toList(),
                List.of());
    }

    /// Returns a copy in which `assignments`, of the form `KEY=VALUE`, are applied to the experiment.
    ///
    /// @throws UserFacingException if an assignment is invalid or does not name a figure setting
    public ExperimentSnapshot withFigureOptions(List<String> assignments) {
        List<Setting<?>> figureSettings = Settings.listByScope(Setting.Scope.FIGURE);
        for (String assignment : assignments) {
            if (!figureSettings.contains(Assignment.parse(assignment).setting())) {
                throw new UserFacingException("'" + assignment + "' would change the runs. The figure settings are "
                        + figureSettings.stream().map(Setting::getKey).collect(Collectors.joining(", ")));
            }
        }
        return new ExperimentSnapshot(experiment.withAssignments(assignments), entries, errors);
    }

    /// Returns a copy in which the figure setting `option` has `value`, or this snapshot if the study type does
    /// not accept `option`.
    public <T> ExperimentSnapshot withFigureOption(Setting<T> option, T value) {
        return experiment.acceptsSetting(option)
                ? new ExperimentSnapshot(experiment.withSetting(option, value), entries, errors)
                : this;
    }

    public List<RunSettings> listPlannedRuns() {
        return entries.stream().map(RunEntry::settings).toList();
    }

    /// Returns the results of the runs that have started, in the experiment's order.
    public List<RunResult> listResults() {
        return entries.stream().flatMap(entry -> entry.result.stream()).toList();
    }

    public long countCompletedRuns() {
        List<PerturbationTest> perturbationTests = experiment.listPerturbationTests();
        return entries.stream().filter(entry -> entry.isDone(perturbationTests)).count();
    }

    public boolean isDone() {
        return countCompletedRuns() == entries.size();
    }

    /// Returns the run counts by status, as in "41 of 60 runs done; 1 diverged, 2 running".
    public String formatSummary() {
        var counts = new EnumMap<RunStatus, Integer>(RunStatus.class);
        listResults().forEach(run -> counts.merge(run.record().status(), 1, Integer::sum));
        counts.remove(RunStatus.FINISHED);
        String statusText = Stream.concat(
                        counts.entrySet().stream()
                                .map(count -> TextFormats.formatCount(count.getValue()) + " "
                                        + count.getKey().getKeyword()),
                        errors.isEmpty()
                                ? Stream.empty()
                                : Stream.of(TextFormats.formatCount(errors.size()) + " unreadable"))
                .collect(Collectors.joining(", "));
        return TextFormats.formatCount(countCompletedRuns()) + " of " + TextFormats.formatCount(entries.size())
                + " runs done" + (statusText.isEmpty() ? "" : "; " + statusText);
    }

    /// Returns the number of classes of the first planned run. Other runs differ only if `classes` is swept.
    public int getClassCount() {
        return getClassCount(entries.getFirst().settings());
    }

    /// Returns the number of classes that `run` trains on.
    public int getClassCount(RunSettings run) {
        return run.isDefault(Settings.CLASSES)
                ? findRecordWithAllClasses()
                        .map(record -> record.data().classes())
                        .orElse(experiment.getClassCount())
                : experiment.getClassCount(run);
    }

    /// Returns the name of the data set, or the names of the diets joined by "and".
    public String getDataName() {
        List<String> names = entries.stream()
                .flatMap(entry -> entry.result.stream())
                .map(run -> run.record().data().name())
                .distinct()
                .toList();
        if (names.isEmpty() || names.size() < experiment.listDiets().size()) {
            names = experiment.listDiets().isEmpty()
                    ? List.of(DataSetRepository.getTitle(experiment.data()))
                    : experiment.listDiets().stream()
                            .map(DietDefinition::getTitle)
                            .toList();
        }
        return String.join(" and ", names);
    }

    /// Returns [Experiment#toShareable] for the results in this snapshot.
    public Experiment toShareableExperiment() {
        return experiment.toShareable(
                listResults().stream().map(RunResult::record).toList());
    }

    private Optional<RunRecord> findRecordWithAllClasses() {
        return entries.stream()
                .flatMap(entry -> entry.result.stream())
                .map(RunResult::record)
                .filter(record -> record.settings().isDefault(Settings.CLASSES))
                .findFirst();
    }
}
