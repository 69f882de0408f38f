package capacitylab.ui.state;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.experiment.store.ExperimentDirectory;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TrashTest {
    @Test
    void purgeDeletesOnlyEntriesOlderThanOneDay(@TempDir Path home) {
        var trash = new Trash(home.resolve("bench"));
        var older = new ExperimentDirectory(home.resolve("bench/older"));
        var newer = new ExperimentDirectory(home.resolve("bench/newer_copy"));
        Instant now = Instant.parse("2026-03-01T12:00:00Z");
        older.create(Fixtures.createTinyExperiment());
        newer.create(Fixtures.createTinyExperiment());
        trash.moveToTrash(older, now.minus(Duration.ofHours(25)));
        trash.moveToTrash(newer, now.minus(Duration.ofHours(23)));

        trash.purgeExpired(now);

        assertThat(trash.restoreLatest()).contains(newer);
        assertThat(newer.hasExperiment()).isTrue();
        assertThat(home.resolve("trash/bench")).isEmptyDirectory();
    }
}
