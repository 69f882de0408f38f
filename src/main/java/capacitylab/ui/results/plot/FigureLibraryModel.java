package capacitylab.ui.results.plot;

import capacitylab.chart.FigureStyle;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;

/// Holds the user's saved figures and the one that is selected. Every change is saved at once, in the background, and
/// can be undone until the window is closed.
final class FigureLibraryModel {
    private static final int MAX_UNDO_COUNT = 50;

    /// The stored figures.
    ///
    /// @param selectedName empty if the next plot starts a new figure
    /// @param figure the selected figure, or the reason why its file cannot be read
    /// @param undoDescription the change that [#undoChange] reverts, such as "rename"; empty if there is none
    record State(
            List<String> names, Optional<String> selectedName, Outcome<SavedFigure> figure, String undoDescription) {
        List<SavedPlot> listPlots() {
            return figure.value().map(SavedFigure::plots).orElse(List.of());
        }
    }

    private record Change(String description, Optional<String> previousName, Runnable undoAction) {}

    final ObjectProperty<State> state =
            new SimpleObjectProperty<>(new State(List.of(), Optional.empty(), Outcome.ofMessage(""), ""));

    private final ObjectProperty<Optional<String>> storedSelection = new SimpleObjectProperty<>(Optional.empty());
    private final FigureStore store;
    private final NotificationModel notifications;
    private final BackgroundExecutor diskExecutor;

    // Only the thread of diskExecutor uses these, so that a change always follows those requested before it.
    private final Deque<Change> changes = new ArrayDeque<>();
    private Optional<String> selectedName = Optional.empty();

    FigureLibraryModel(AppDirectories home, InputStore inputStore, NotificationModel notifications) {
        store = new FigureStore(home.root().resolve("figures"));
        this.notifications = notifications;
        diskExecutor = BackgroundExecutor.createSerial(notifications::showError);
        inputStore.bindOptional("results.figure", String.class, storedSelection);
        selectFigure(storedSelection.get());
    }

    /// Selects the figure with `name`, or none.
    void selectFigure(Optional<String> name) {
        runOperation(() -> selectedName = name.filter(store.listNames()::contains), _ -> {});
    }

    /// Appends `plot` to the selected figure or, if there is none, saves it as a new one.
    void addPlot(SavedPlot plot) {
        runOperation(
                () -> {
                    if (selectedName.isEmpty()) {
                        saveNewFigure("Figure", SavedFigure.of(List.of(plot), FigureStyle.DEFAULT));
                    } else {
                        editPlots("adding a plot", plots -> plots.add(plot));
                    }
                },
                newState -> notifications.showMessage("Added the plot to %s, as panel %s"
                        .formatted(
                                newState.selectedName.orElse(""),
                                formatPanelLetter(newState.listPlots().size() - 1))));
    }

    /// Selects the saved figure that equals `figure`, after saving it under a name that starts with `namePrefix` if
    /// there is none.
    void importFigure(String namePrefix, SavedFigure figure) {
        runOperation(
                () -> store.listNames().stream()
                        .filter(name -> Outcome.compute(() -> store.readFigure(name))
                                .value()
                                .filter(saved -> isSameFigure(saved, figure))
                                .isPresent())
                        .findFirst()
                        .ifPresentOrElse(
                                name -> selectedName = Optional.of(name), () -> saveNewFigure(namePrefix, figure)),
                _ -> {});
    }

    void swapPlots(int firstIndex, int secondIndex) {
        runOperation(
                () -> editPlots("reordering", plots -> {
                    if (Math.max(firstIndex, secondIndex) < plots.size()) {
                        Collections.swap(plots, firstIndex, secondIndex);
                    }
                }),
                _ -> {});
    }

    /// Removes the panel at `index` from the selected figure. A figure without panels is deleted.
    void removePlot(int index) {
        runOperation(
                () -> editPlots("removing a panel", plots -> {
                    if (index < plots.size()) {
                        plots.remove(index);
                    }
                }),
                _ -> {});
    }

    /// Stores the `style` that the selected figure was exported with, which the next export starts from.
    void saveStyle(FigureStyle style) {
        runOperation(
                () -> changeSelectedFigure(
                        "the change of style",
                        name -> store.writeFigure(name, store.readFigure(name).withStyle(style))),
                _ -> {});
    }

    void renameFigure(String newName) {
        runOperation(
                () -> {
                    if (selectedName.filter(name -> !name.equals(newName)).isPresent()) {
                        changeSelectedFigure("renaming", name -> store.renameFigure(name, newName));
                        selectedName = Optional.of(newName);
                    }
                },
                _ -> {});
    }

    void deleteFigure() {
        runOperation(() -> changeSelectedFigure("deleting", store::deleteFigure), _ -> {});
    }

    /// Reverts the latest change that has not been undone, and selects the figure that was selected before it.
    void undoChange() {
        runOperation(
                () -> Optional.ofNullable(changes.pollLast()).ifPresent(change -> {
                    change.undoAction.run();
                    selectedName = change.previousName;
                }),
                _ -> {});
    }

    /// Returns the letter of the panel at the zero-based `index`.
    static String formatPanelLetter(int index) {
        return Character.toString('a' + index);
    }

    /// Returns whether two figures are equal, wherever their runs are stored.
    private static boolean isSameFigure(SavedFigure first, SavedFigure second) {
        Function<SavedFigure, List<SavedPlot>> removeDirectories = figure -> figure.plots().stream()
                .map(plot -> new SavedPlot(plot.specification(), List.of(), plot.runs()))
                .toList();
        return first.style().equals(second.style())
                && removeDirectories.apply(first).equals(removeDirectories.apply(second));
    }

    private void saveNewFigure(String namePrefix, SavedFigure figure) {
        String name = store.findUnusedName(namePrefix);
        recordChange("creating a figure", store.writeFigure(name, figure));
        selectedName = Optional.of(name);
    }

    private void editPlots(String description, Consumer<List<SavedPlot>> edit) {
        changeSelectedFigure(description, name -> {
            SavedFigure figure = store.readFigure(name);
            var plots = new ArrayList<>(figure.plots());
            edit.accept(plots);
            return plots.isEmpty()
                    ? store.deleteFigure(name)
                    : store.writeFigure(name, SavedFigure.of(plots, figure.style()));
        });
    }

    /// Calls `change` with the selected figure's name, if there is one, and records the undo action that it returns.
    private void changeSelectedFigure(String description, Function<String, Runnable> change) {
        selectedName.map(change).ifPresent(undoAction -> recordChange(description, undoAction));
    }

    private void recordChange(String description, Runnable undoAction) {
        changes.addLast(new Change(description, selectedName, undoAction));
        if (changes.size() > MAX_UNDO_COUNT) {
            changes.removeFirst();
        }
    }

    /// Runs `operation` in the background, and then publishes the new state and passes it to `onSuccess`.
    private void runOperation(Runnable operation, Consumer<State> onSuccess) {
        diskExecutor.runAsync(
                () -> {
                    operation.run();
                    return readState();
                },
                newState -> {
                    storedSelection.set(newState.selectedName);
                    state.set(newState);
                    onSuccess.accept(newState);
                });
    }

    private State readState() {
        List<String> names = store.listNames();
        selectedName = selectedName.filter(names::contains);
        return new State(
                names,
                selectedName,
                selectedName
                        .map(name -> Outcome.compute(() -> store.readFigure(name)))
                        .orElseGet(() -> Outcome.ofMessage(
                                "Under Plot, press Add to figure for each plot that a new figure should have"
                                        + (names.isEmpty() ? "" : ", or choose a saved figure on the left"))),
                changes.isEmpty() ? "" : changes.getLast().description);
    }
}
