package capacitylab.ui.state;

import capacitylab.chart.Figure;
import capacitylab.chart.FigureWithMetadata;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.figure.ComparisonsFigure;
import capacitylab.figure.CurveMetric;
import capacitylab.figure.LearningCurvesFigure;
import capacitylab.format.TextFormats;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.LongProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleLongProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/// Holds every run group that was trained in the window, newest first, and the selection.
public final class HistoryModel {
    /// The limit on faded background curves. More would obscure the selected group's curves.
    private static final int MAX_FADED_RUN_COUNT = 18;

    public final ObservableList<RunRow> rows = FXCollections.observableArrayList();

    /// The selected run, which every list of runs highlights.
    public final ObjectProperty<Optional<RunRow>> selectedRun = new SimpleObjectProperty<>(Optional.empty());

    /// The run group that contains the selected run.
    public final ObservableValue<Optional<RunGroup>> selectedGroup =
            selectedRun.map(row -> row.flatMap(this::findRunGroup));

    public final BooleanProperty showOthers = new SimpleBooleanProperty(true);
    /// Incremented whenever the curves need to be redrawn.
    public final LongProperty revision = new SimpleLongProperty();

    /// Whether the stored run groups have been read.
    public final BooleanProperty loaded = new SimpleBooleanProperty();

    private final List<RunGroup> runGroups = new ArrayList<>();
    private final AppDirectories home;
    private final NotificationModel notifications;

    private final BenchIndex index;
    public final TrashModel trashModel;

    /// Applies changes to the disk in the order in which they were requested.
    private final BackgroundExecutor diskExecutor;

    public HistoryModel(AppDirectories home, NotificationModel notifications) {
        this.home = home;
        this.notifications = notifications;
        index = new BenchIndex(home);

        diskExecutor = BackgroundExecutor.createSerial(notifications::showError);
        trashModel = new TrashModel(home.getBenchDirectory(), diskExecutor);
        selectedGroup.subscribe((_, _) -> notifyChanged());
        showOthers.subscribe((_, _) -> notifyChanged());
    }

    /// Loads the stored run groups in the background, and purges the trash. An unreadable group is reported and
    /// left on disk, and the others still load.
    public void loadRunGroups() {
        var errors = new ArrayList<String>();
        diskExecutor.runAsync(() -> readRunGroups(errors), loadedGroups -> {
            runGroups.addAll(loadedGroups.reversed());
            loaded.set(true);
            rebuildRows(runGroups.stream().findFirst());
            errors.stream()
                    .findFirst()
                    .ifPresent(error -> notifications.showError("Some earlier runs could not be opened. " + error));
        });
        trashModel.purgeExpired();
    }

    /// Adds and selects a run group for `experiment`, and returns it. Its number is assigned in the background.
    public RunGroup addRunGroup(Experiment experiment) {
        var directory =
                new ExperimentDirectory(home.getBenchDirectory().resolve(TextFormats.formatTimestamp(Instant.now())));
        RunGroup runGroup = RunGroup.create(0, directory, experiment, List.of());
        runGroups.addFirst(runGroup);
        rebuildRows(Optional.of(runGroup));
        diskExecutor.runAsync(() -> index.assignNumber(directory), runGroup.number()::set);
        return runGroup;
    }

    /// Returns the selected run's result, which is empty until that run has started.
    public ObservableValue<Optional<RunResult>> selectedResultProperty() {
        return selectedRun.flatMap(row -> row.map(selectedRow -> selectedRow.result)
                .orElseGet(() -> new SimpleObjectProperty<>(Optional.empty())));
    }

    /// Returns the selected run's directory, or empty if no run is selected or it has not started.
    public Optional<RunDirectory> getSelectedRunDirectory() {
        return selectedRun.get().flatMap(this::getRunDirectory);
    }

    /// Returns the directory of the run of `row`, or empty if it has not started.
    public Optional<RunDirectory> getRunDirectory(RunRow row) {
        return row.result
                .get()
                .flatMap(run -> findRunGroup(row)
                        .map(runGroup -> runGroup.directory()
                                .getRunDirectory(run.record().computeId())));
    }

    /// Returns the data source of the selected run's experiment, or empty if no run is selected.
    public Optional<String> getSelectedDataSource() {
        return selectedRun
                .get()
                .flatMap(this::findRunGroup)
                .map(runGroup -> runGroup.experiment().data());
    }

    /// Moves `runGroup` to the trash.
    public void deleteRunGroup(RunGroup runGroup) {
        trashModel.applyChange(
                trash -> {
                    trash.moveToTrash(runGroup.directory(), Instant.now());
                    return runGroup;
                },
                this::removeRunGroup);
    }

    /// Restores and selects the most recently deleted run group.
    public void undoDelete() {
        trashModel.applyChange(
                trash -> trash.restoreLatest().map(directory -> readRunGroup(index.assignNumber(directory), directory)),
                restored -> restored.ifPresent(runGroup -> {
                    runGroups.add(runGroup);
                    runGroups.sort(Comparator.comparingInt(
                                    (RunGroup other) -> other.number().get())
                            .reversed());
                    rebuildRows(restored);
                }));
    }

    /// Removes `runGroup` from the list, without changing its files.
    public void removeRunGroup(RunGroup runGroup) {
        runGroups.remove(runGroup);
        rebuildRows(selectedGroup
                .getValue()
                .filter(runGroups::contains)
                .or(() -> runGroups.stream().findFirst()));
    }

    /// Increments [#revision].
    public void notifyChanged() {
        revision.set(revision.get() + 1);
    }

    /// Returns the result of every run that has started, newest group first.
    public List<RunResult> getAllResults() {
        return runGroups.stream()
                .flatMap(runGroup -> runGroup.getResults().stream())
                .toList();
    }

    /// Returns the selected group's learning curves, or empty until one of its runs has started.
    public Optional<LearningCurvesFigure> createCurves(CurveMetric metric) {
        return selectedGroup
                .getValue()
                .filter(currentGroup -> !currentGroup.getResults().isEmpty())
                .map(currentGroup -> new LearningCurvesFigure(
                        currentGroup.getResults(),
                        listFadedRuns(currentGroup).values().stream()
                                .flatMap(List::stream)
                                .toList(),
                        metric));
    }

    /// Returns the figure of the selected run group alone, with its experiment embedded.
    public Optional<Figure> createExportFigure(CurveMetric metric) {
        return selectedGroup
                .getValue()
                .flatMap(currentGroup -> createCurves(metric).map(curves -> embedExperiment(curves, currentGroup)));
    }

    /// Returns a figure that shows the faded runs in separate panels, or empty if no run is faded.
    public Optional<Figure> createFigureWithOtherRuns(CurveMetric metric) {
        return selectedGroup
                .getValue()
                .filter(currentGroup -> !currentGroup.getResults().isEmpty()
                        && !listFadedRuns(currentGroup).isEmpty())
                .map(currentGroup -> {
                    var runsByNumber = new TreeMap<>(listFadedRuns(currentGroup));
                    runsByNumber.put(currentGroup.number().get(), currentGroup.getResults());
                    return embedExperiment(new ComparisonsFigure(runsByNumber, metric), currentGroup);
                });
    }

    private Optional<RunGroup> findRunGroup(RunRow row) {
        return runGroups.stream()
                .filter(runGroup -> runGroup.rows().contains(row))
                .findFirst();
    }

    private static Figure embedExperiment(Figure figure, RunGroup runGroup) {
        List<RunRecord> records =
                runGroup.getResults().stream().map(RunResult::record).toList();
        return new FigureWithMetadata(figure, () -> runGroup.experiment().toShareable(records));
    }

    /// Returns the runs that are drawn behind `currentGroup`, keyed by the number of their group.
    private Map<Integer, List<RunResult>> listFadedRuns(RunGroup currentGroup) {
        return runGroups.stream()
                .filter(other -> !other.directory().equals(currentGroup.directory()))
                .flatMap(other -> other.getResults().stream()
                        .map(run -> Map.entry(other.number().get(), run)))
                .limit(showOthers.get() ? MAX_FADED_RUN_COUNT : 0)
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, TreeMap::new, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    private void rebuildRows(Optional<RunGroup> selected) {
        // The selection is cleared first, because a list would otherwise keep its highlight on the previous
        // row.
        selectedRun.set(Optional.empty());
        rows.setAll(
                runGroups.stream().flatMap(runGroup -> runGroup.rows().stream()).toList());
        selectedRun.set(selected.map(runGroup -> runGroup.rows().getFirst()));
        notifyChanged();
    }

    private List<RunGroup> readRunGroups(List<String> errors) {
        var loadedGroups = new ArrayList<RunGroup>();
        for (BenchIndex.Entry entry : index.listEntries()) {
            try {
                loadedGroups.add(readRunGroup(entry.number(), entry.directory()));
            } catch (UserFacingException e) {
                errors.add(UserFacingException.describeError(e));
            }
        }
        return loadedGroups;
    }

    private static RunGroup readRunGroup(int number, ExperimentDirectory directory) {
        RunGroup runGroup =
                RunGroup.create(number, directory, directory.readExperiment(), directory.readIntactResults());
        if (!runGroup.isDone() && !directory.readVerifiedSnapshot().errors().isEmpty()) {
            runGroup.rows().forEach(row -> row.damaged = row.result.get().isEmpty());
        }
        return runGroup;
    }
}
