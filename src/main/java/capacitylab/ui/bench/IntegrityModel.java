package capacitylab.ui.bench;

import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.run.RunDirectory;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.RunGroup;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;

/// Verifies the stored files of a run group when it is selected, and sets its [RunGroup#needsRepair].
final class IntegrityModel {
    private record VerificationResult(List<String> damageMessages, boolean hasLostWeights) {}

    private final HistoryModel history;
    private final ObservableValue<Boolean> busy;
    private final NotificationModel notifications;
    private final BackgroundExecutor verifyExecutor;

    /// Creates the model, which is inactive until [#watchSelection] is called.
    ///
    /// @param busy whether the worker is writing to a run group, which postpones the verification
    IntegrityModel(HistoryModel history, ObservableValue<Boolean> busy, NotificationModel notifications) {
        this.history = history;
        this.busy = busy;
        this.notifications = notifications;
        verifyExecutor = new BackgroundExecutor(notifications::showError);
    }

    void watchSelection() {
        history.selectedGroup.subscribe((_, _) -> verifySelection());
        busy.subscribe((_, _) -> verifySelection());
    }

    private void verifySelection() {
        Optional<RunGroup> selected = history.selectedGroup.getValue().filter(_ -> !busy.getValue());
        verifyExecutor.runLatest(
                () -> selected.map(runGroup -> verifyRuns(runGroup.directory())),
                result -> result.ifPresent(verification -> {
                    selected.orElseThrow()
                            .needsRepair()
                            .set(verification.hasLostWeights || !verification.damageMessages.isEmpty());
                    verification.damageMessages.stream().findFirst().ifPresent(notifications::showError);
                    history.notifyChanged();
                }));
    }

    private static VerificationResult verifyRuns(ExperimentDirectory directory) {
        List<RunDirectory> runs = Stream.ofNullable(
                        directory.path().resolve("runs").toFile().list())
                .flatMap(Stream::of)
                .filter(RunDirectory::isRunId)
                .map(directory::getRunDirectory)
                .toList();
        List<String> damageMessages =
                runs.stream().flatMap(run -> run.findDamage().stream()).toList();
        return new VerificationResult(
                damageMessages, damageMessages.isEmpty() && runs.stream().anyMatch(RunDirectory::hasLostWeights));
    }
}
