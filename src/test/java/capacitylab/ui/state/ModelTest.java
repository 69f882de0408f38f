package capacitylab.ui.state;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.platform.AppDirectories;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import javafx.application.Platform;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// The base class of view model tests. It opens no window, and supplies an empty home directory and the shared models.
///
/// Every test runs on the JavaFX thread, so background results arrive only during [#waitUntil].
@ExtendWith(JavaFxThreadExtension.class)
public abstract class ModelTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);

    /// The text of every notification so far. A message disappears after a few seconds.
    protected final List<String> notificationTexts = new ArrayList<>();

    protected AppDirectories home;
    protected NotificationModel notifications;
    protected InputStore inputStore;
    protected DataSetSelectionModel data;
    protected SavedNetworksModel savedNetworks;

    @BeforeEach
    final void createSharedModels(@TempDir Path homeDirectory) {
        home = new AppDirectories(homeDirectory);
        notifications = new NotificationModel();
        notifications
                .messageProperty()
                .subscribe(message -> message.ifPresent(shown -> notificationTexts.add(shown.text())));
        notifications
                .errorsProperty()
                .subscribe(errors -> errors.stream().limit(1).forEach(notificationTexts::add));
        inputStore = new InputStore(home, notifications);
        data = new DataSetSelectionModel(new DataSetRepository(home), notifications);
        savedNetworks = new SavedNetworksModel(home, notifications);
        inputStore.bind(InputStore.DATA_KEY, data.source);
    }

    @AfterEach
    final void closeInputStoreAndWaitForWorkers() {
        inputStore.close();
        waitForWorkersToExit();
    }

    /// Saves the inputs and reads them into a new store, as a restart does.
    protected final void reopenInputStore() {
        inputStore.close();
        inputStore = new InputStore(home, notifications);
    }

    protected final RunSettingsModel createRunSettingsModel() {
        return new RunSettingsModel(home, data, savedNetworks, notifications, inputStore);
    }

    protected final void loadBuiltInDataSet() {
        data.loadSources();
        waitUntil(() -> data.dataSet.get().isPresent());
    }

    protected final void waitForWorkersToExit() {
        waitUntil(() -> ProcessHandle.current().children().findAny().isEmpty());
    }

    /// Processes JavaFX events until `condition` is true, and fails the test after a timeout of 3 minutes.
    protected final void waitUntil(BooleanSupplier condition) {
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (!condition.getAsBoolean()) {
            assertThat(Instant.now())
                    .as("Condition not met. Notifications: %s", notificationTexts)
                    .isBefore(deadline);
            var loopKey = new Object();
            CompletableFuture.delayedExecutor(25, TimeUnit.MILLISECONDS, Platform::runLater)
                    .execute(() -> Platform.exitNestedEventLoop(loopKey, null));
            Platform.enterNestedEventLoop(loopKey);
        }
    }
}
