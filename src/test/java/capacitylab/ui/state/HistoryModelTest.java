package capacitylab.ui.state;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class HistoryModelTest extends ModelTest {
    private HistoryModel history;

    @BeforeEach
    void storeTwoRunGroups() {
        // These directories have no numbers, as in an earlier release.
        Fixtures.trainExperiment(
                Fixtures.createTinyExperiment(), home.getBenchDirectory().resolve("2026-01-01T00-00-00-000Z"));
        Fixtures.trainExperiment(
                Fixtures.createTinyExperiment().withSetting(Settings.SIGMA, 0.0),
                home.getBenchDirectory().resolve("2026-01-02T00-00-00-000Z"));
        loadHistory();
    }

    @Test
    void storedGroupsAreListedNewestFirst() {
        assertThat(history.rows)
                .extracting(row -> row.titleProperty().getValue())
                .satisfiesExactly(
                        title -> assertThat(title).startsWith("2  Natural, σ = 0,"),
                        title -> assertThat(title).startsWith("1  Natural, σ = 0.3,"));
    }

    @Test
    void numberOfDeletedGroupIsNotReused() {
        deleteSelectedGroup();
        loadHistory();
        RunGroup newGroup = history.addRunGroup(Fixtures.createTinyExperiment());
        waitUntil(() -> newGroup.number().get() != 0);
        assertThat(listNumbers()).containsExactly("3", "1");
    }

    @Test
    void undoAfterRestartRestoresGroupWithItsNumber() {
        history.selectedRun.set(Optional.of(history.rows.getLast()));
        deleteSelectedGroup();
        loadHistory();
        waitUntil(() -> !history.trashModel.emptyProperty().get());
        history.undoDelete();
        waitUntil(() -> history.trashModel.emptyProperty().get());
        assertThat(listNumbers()).containsExactly("2", "1");
        assertThat(history.getAllResults()).hasSize(2);
    }

    @Test
    void unreadableGroupIsReportedWhileOthersLoad() throws IOException {
        Files.writeString(home.getBenchDirectory().resolve("2026-01-01T00-00-00-000Z/experiment.json"), "{");
        loadHistory();
        assertThat(listNumbers()).containsExactly("2");
        assertThat(notificationTexts).singleElement().asString().startsWith("Some earlier runs could not be opened");
    }

    private void loadHistory() {
        history = new HistoryModel(home, notifications);
        history.loadRunGroups();
        waitUntil(history.loaded::get);
    }

    private void deleteSelectedGroup() {
        history.deleteRunGroup(history.selectedGroup.getValue().orElseThrow());
        waitUntil(() -> history.rows.size() == 1);
    }

    private List<String> listNumbers() {
        return history.rows.stream()
                .map(row -> row.numberTextProperty().getValue())
                .toList();
    }
}
