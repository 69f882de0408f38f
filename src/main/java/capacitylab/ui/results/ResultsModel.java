package capacitylab.ui.results;

import capacitylab.analysis.query.AnnotationStore;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.error.UserFacingException;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunDirectory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.animation.PauseTransition;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.util.Duration;

/// Holds the runs of the Results view, their filters, their order and the selection. Runs are read, filtered and sorted
/// in the background, and a change replaces the [RunTable.Row] instances.
public final class ResultsModel {
    private static final Duration REFRESH_INTERVAL = Duration.seconds(2);

    /// The pane that fills the view.
    public enum Mode {
        RUNS,
        PLOT,
        COMPARE,
        FIGURES
    }

    /// The rows that pass the filters and the search, in the catalogue's order and in the table's.
    private record FilteredRows(List<RunTable.Row> unsorted, List<RunTable.Row> sorted) {}

    public final ObjectProperty<Mode> mode = new SimpleObjectProperty<>(Mode.RUNS);

    /// The active filters, all of which a run must pass.
    public final ObservableList<RunFilter> filters = FXCollections.observableArrayList();

    /// The rows that pass the filters and the search. Sorting the table does not reorder them.
    public final ObservableList<RunTable.Row> filteredRows = FXCollections.observableArrayList();

    /// The selected rows, which are among [#filteredRows]. Only [#selectRuns] changes the selection.
    public final ObservableList<RunTable.Row> selectedRows = FXCollections.observableArrayList();

    final StringProperty searchText = new SimpleStringProperty("");
    final ObjectProperty<List<RowSorter.SortKey>> sortKeys = new SimpleObjectProperty<>(List.of());

    /// [#filteredRows] in the order of [#sortKeys].
    final ObjectProperty<List<RunTable.Row>> sortedRows = new SimpleObjectProperty<>(List.of());

    /// The row that was last opened, to which the table scrolls.
    final ObjectProperty<Optional<RunTable.Row>> openedRow = new SimpleObjectProperty<>(Optional.empty());

    /// Whether the view is showing. The runs are refreshed periodically only then.
    final BooleanProperty visible = new SimpleBooleanProperty();

    /// Whether the first rows have been read and filtered.
    final BooleanProperty loaded = new SimpleBooleanProperty();

    final ObjectProperty<RunLibrary.Contents> contents = new SimpleObjectProperty<>(RunLibrary.Contents.EMPTY);
    final ColumnSelectionModel columns;
    final AnnotationModel annotations;

    private final ObservableValue<List<RunTable.Row>> allRows = contents.map(RunLibrary.Contents::rows);
    private final ObjectProperty<List<RunTable.Row>> plottedRows = new SimpleObjectProperty<>(List.of());
    private final NotificationModel notifications;
    private final RowSorter sorter = new RowSorter();
    private final RunLibrary library;
    private final BackgroundExecutor libraryExecutor;
    private final BackgroundExecutor filterExecutor;
    private final PauseTransition refreshTimer = new PauseTransition(REFRESH_INTERVAL);

    /// Identifies the selection while rows are replaced.
    private Set<RunDirectory> selectedDirectories = Set.of();

    private boolean hasContents;
    private boolean isOpeningRun;

    /// Creates the model, and starts to read the runs.
    public ResultsModel(AppDirectories home, NotificationModel notifications, InputStore inputStore) {
        this.notifications = notifications;
        var annotationStore = new AnnotationStore(home);
        library = new RunLibrary(home, annotationStore);
        libraryExecutor = BackgroundExecutor.createSerial(error -> {
            refreshTimer.playFromStart();
            notifications.showError(error);
        });
        filterExecutor = new BackgroundExecutor(notifications::showError);
        refreshRuns();

        columns = new ColumnSelectionModel(contents.map(RunLibrary.Contents::defaultColumns), inputStore);
        annotations = new AnnotationModel(annotationStore, selectedRows, notifications, this::changeLibrary);
        inputStore.bind(
                "results.filters",
                RunFilter[].class,
                () -> filters.toArray(RunFilter[]::new),
                filters::setAll,
                filters);
        filters.subscribe(this::filterRows);
        Stream.<ObservableValue<?>>of(allRows, searchText, sortKeys)
                .forEach(input -> input.subscribe((_, _) -> filterRows()));
        refreshTimer.setOnFinished(_ -> refreshIfVisible());
        visible.subscribe((_, _) -> refreshIfVisible());
    }

    /// Returns every run, as an immutable list.
    public ObservableValue<List<RunTable.Row>> allRowsProperty() {
        return allRows;
    }

    /// Returns the selection if it has several runs, and otherwise [#filteredRows], as an immutable list.
    public ObservableValue<List<RunTable.Row>> plottedRowsProperty() {
        return plottedRows;
    }

    /// Selects those of `rows` that pass the filters.
    public void selectRuns(List<RunTable.Row> rows) {
        selectedDirectories =
                rows.stream().map(row -> row.getRun().getDirectory()).collect(Collectors.toSet());
        updateSelection();
    }

    /// Shows the table with only `row` selected, and so that run's curves and details. The filters and the search are
    /// cleared if they exclude it.
    public void openRun(RunTable.Row row) {
        openRuns(List.of(row));
    }

    /// Behaves like [#openRun(RunTable.Row)] for several rows.
    public void openRuns(List<RunTable.Row> rows) {
        selectRuns(rows);
        revealSelection();
    }

    /// Behaves like [#openRun(RunTable.Row)] for the run in `directory`, after a refresh.
    public void openRun(RunDirectory directory) {
        mode.set(Mode.RUNS);
        libraryExecutor.runAsync(library::readContents, newContents -> {
            selectedDirectories = Set.of(directory);
            setContents(newContents);
            revealSelection();
        });
    }

    /// Adds the runs of a directory or an archive, which stay in the view until the user closes them.
    public void openPath(Path path) {
        changeLibrary(() -> library.openPath(path));
    }

    /// Saves a name or notes that are being edited, before it returns.
    public void close() {
        visible.set(false);
        annotations.close();
    }

    void closePath(RunLibrary.OpenedPath openedPath) {
        changeLibrary(() -> library.closePath(openedPath));
    }

    /// Replaces the search text with a filter, if it is one.
    void submitSearch() {
        if (RowSearch.isFilterText(searchText.get())) {
            try {
                RunFilter filter = RunFilter.parse(searchText.get());
                if (!ColumnSelectionModel.AVAILABLE_COLUMNS.contains(filter.column())) {
                    throw new UserFacingException(filter.column() + " varies within a run, so it cannot select runs");
                }
                addFilter(filter);
                searchText.set("");
            } catch (UserFacingException e) {
                notifications.showError(e);
            }
        }
    }

    void addFilter(RunFilter filter) {
        if (!filters.contains(filter)) {
            filters.add(filter);
        }
    }

    /// Reads what has changed on disk, in the background.
    void refreshRuns() {
        changeLibrary(() -> {});
    }

    /// Runs `change` in the background after the earlier changes, and then refreshes the runs.
    private void changeLibrary(Runnable change) {
        libraryExecutor.runAsync(
                () -> {
                    change.run();
                    return library.readContents();
                },
                this::setContents);
    }

    private void refreshIfVisible() {
        if (visible.get() && hasContents) {
            refreshRuns();
        }
    }

    private void setContents(RunLibrary.Contents newContents) {
        hasContents = true;
        contents.set(newContents);
        loaded.set(loaded.get() || newContents.rows().isEmpty());
        refreshTimer.playFromStart();
    }

    private void revealSelection() {
        mode.set(Mode.RUNS);
        List<RunTable.Row> rows =
                allRows.getValue().stream().filter(this::isSelected).toList();
        if (RowSearch.searchRows(RunFilter.selectRows(rows, filters), searchText.get())
                        .size()
                < rows.size()) {
            filters.clear();
            searchText.set("");
        }
        isOpeningRun = true;
        filterRows();
    }

    private void filterRows() {
        List<RunTable.Row> rows = allRows.getValue();
        List<RunFilter> currentFilters = List.copyOf(filters);
        String text = searchText.get();
        List<RowSorter.SortKey> keys = sortKeys.get();
        filterExecutor.runLatest(
                () -> {
                    List<RunTable.Row> matchingRows =
                            RowSearch.searchRows(RunFilter.selectRows(rows, currentFilters), text);
                    Set<RunTable.Row> matchingSet = new HashSet<>(matchingRows);
                    return new FilteredRows(
                            matchingRows,
                            sorter.sortRows(rows, keys).stream()
                                    .filter(matchingSet::contains)
                                    .toList());
                },
                this::setFilteredRows);
    }

    private void setFilteredRows(FilteredRows rows) {
        if (!rows.unsorted.equals(filteredRows)) {
            filteredRows.setAll(rows.unsorted);
        }
        sortedRows.set(rows.sorted);
        updateSelection();
        loaded.set(hasContents);
        if (isOpeningRun) {
            isOpeningRun = false;
            openedRow.set(Optional.empty());
            openedRow.set(selectedRows.stream().findFirst());
        }
    }

    private void updateSelection() {
        List<RunTable.Row> rows = selectedDirectories.isEmpty()
                ? List.of()
                : filteredRows.stream().filter(this::isSelected).toList();
        if (!rows.equals(selectedRows)) {
            selectedRows.setAll(rows);
        }
        plottedRows.set(rows.size() > 1 ? rows : List.copyOf(filteredRows));
    }

    private boolean isSelected(RunTable.Row row) {
        return row.getCopies().stream().anyMatch(run -> selectedDirectories.contains(run.getDirectory()));
    }
}
