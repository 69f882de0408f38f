package capacitylab.ui.human;

import capacitylab.human.GroupAnalysis;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.ParticipantSet;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.ObservableSet;

/// Holds the participants to analyse: those recorded on this computer, and those from added files.
public final class ParticipantListModel {
    private record Inputs(List<Path> added, Set<String> unticked) {}

    final ObservableList<ParticipantRecord> participants = FXCollections.observableArrayList();

    /// The IDs that the user has excluded from the analysis, such as pilot runs.
    final ObservableSet<String> excludedIds = FXCollections.observableSet();

    final ObjectProperty<Optional<ParticipantRecord>> selected = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<Optional<GroupAnalysis>> analysis = new SimpleObjectProperty<>(Optional.empty());
    final ObservableList<Path> addedPaths = FXCollections.observableArrayList();
    final Path directory;
    private final NotificationModel notifications;
    private final BackgroundExecutor readExecutor;
    private final BackgroundExecutor analysisExecutor;
    private List<String> errors = List.of();

    ParticipantListModel(AppDirectories home, NotificationModel notifications, InputStore inputStore) {
        directory = home.getParticipantsDirectory();
        this.notifications = notifications;
        readExecutor = new BackgroundExecutor(notifications::showError);
        analysisExecutor = new BackgroundExecutor(notifications::showError);
        inputStore.bind(
                "human.class",
                Inputs.class,
                () -> new Inputs(List.copyOf(addedPaths), Set.copyOf(excludedIds)),
                inputs -> {
                    addedPaths.setAll(inputs.added());
                    excludedIds.addAll(inputs.unticked());
                },
                addedPaths,
                excludedIds);
        excludedIds.subscribe(this::updateAnalysis);
        addedPaths.subscribe(() -> reloadParticipants(Optional.empty(), () -> {}));
        reloadParticipants(Optional.empty(), () -> {});
    }

    /// Adds participant files, or directories of them. They are read in place, not copied.
    public void addPaths(List<Path> paths) {
        addedPaths.addAll(paths);
    }

    /// Reads the participant files again in the background, and then runs `onLoaded`.
    ///
    /// @param idToSelect the participant to select afterwards; empty to keep the selection
    void reloadParticipants(Optional<String> idToSelect, Runnable onLoaded) {
        List<Path> otherPaths = List.copyOf(addedPaths);
        Optional<String> selectedId = idToSelect.or(() -> selected.get().map(ParticipantRecord::getId));
        readExecutor.runLatest(
                () -> ParticipantSet.readFiles(
                        Stream.concat(Stream.of(directory).filter(Files::exists), otherPaths.stream())
                                .toList()),
                participantSet -> {
                    List<String> newErrors = participantSet.errors().stream()
                            .filter(error -> !errors.contains(error))
                            .toList();
                    if (!newErrors.isEmpty()) {
                        notifications.showError(newErrors.getFirst()
                                + (newErrors.size() > 1
                                        ? ". Statistics lists " + (newErrors.size() - 1) + " more"
                                        : ""));
                    }
                    errors = participantSet.errors();
                    participants.setAll(participantSet.participants().reversed());
                    selected.set(participants.stream()
                            .filter(participant -> selectedId.equals(Optional.of(participant.getId())))
                            .findFirst()
                            .or(() -> participants.stream().findFirst()));
                    updateAnalysis();
                    onLoaded.run();
                });
    }

    private void updateAnalysis() {
        var participantSet = new ParticipantSet(
                participants.stream()
                        .filter(participant -> !excludedIds.contains(participant.getId()))
                        .toList(),
                errors);
        analysisExecutor.runLatest(() -> Optional.of(GroupAnalysis.analyseParticipants(participantSet)), analysis::set);
    }
}
