package capacitylab.ui.bench;

import capacitylab.data.DataSubset;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.LearningHistory;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.RunSettings;
import capacitylab.task.TaskMonitor;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.RunRow;
import java.util.Optional;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/// Loads the [LearningOrder] of the selected run in the background, while it is visible.
final class LearningOrderModel {
    final BooleanProperty visible = new SimpleBooleanProperty();
    final ObjectProperty<Optional<LearningOrder>> order = new SimpleObjectProperty<>(Optional.empty());

    /// The reason why there is no order.
    final StringProperty message = new SimpleStringProperty("");

    private final HistoryModel history;
    private final DataSetRepository repository;
    private final BackgroundExecutor loadExecutor =
            BackgroundExecutor.createSerial(error -> message.set(UserFacingException.describeError(error)));

    /// The images of the last run that was loaded, which the other runs of its group share. Only the executor's
    /// thread uses it.
    private Optional<DataSubset> cachedSubset = Optional.empty();

    LearningOrderModel(HistoryModel history, DataSetRepository repository) {
        this.history = history;
        this.repository = repository;
        history.selectedResultProperty()
                .map(result -> result.filter(run -> run.record().status() != RunStatus.RUNNING))
                .flatMap(result -> visible.map(isVisible -> result.filter(_ -> isVisible)))
                .subscribe(this::loadOrder);
    }

    private void loadOrder(Optional<RunResult> result) {
        Optional<RunDirectory> runDirectory = history.getSelectedRunDirectory();
        Optional<String> dataSource = history.getSelectedDataSource();
        order.set(Optional.empty());
        message.set(
                result.isPresent()
                        ? "Loading the images…"
                        : "When the selected run ends, this page shows the images that it learned first and last.");
        loadExecutor.runLatest(
                () -> result.map(run -> readOrder(run, runDirectory.orElseThrow(), dataSource.orElseThrow())),
                order::set);
    }

    /// Reads the learning history of `run`, and the images that it ranks highest.
    ///
    /// @throws UserFacingException if the run has no learning history, or its images are missing or have changed
    private LearningOrder readOrder(RunResult run, RunDirectory runDirectory, String dataSource) {
        LearningHistory learningHistory = runDirectory
                .readLearningHistory(run.record())
                .orElseThrow(
                        () -> new UserFacingException(
                                "This run has no learning history, because it has no saved weights or an earlier release trained it. Press Use settings, and train it again"));
        RunSettings settings = run.getSettings();
        DataSubset subset = loadSubset(run.record(), dataSource);
        return LearningOrder.rankImages(
                "%s, seed %d, after %s. The labels are those that were taught."
                        .formatted(
                                RunRow.describeRun(run),
                                settings.getSeed(),
                                TextFormats.formatQuantity((int) run.getCompletedEpochs(), "epoch")),
                learningHistory,
                subset.createTrainingSet(
                        settings.getCondition(), settings.getShuffledFraction(), new RunRandomKeys(settings.getSeed())),
                subset.getIdentity().names());
    }

    private DataSubset loadSubset(RunRecord record, String dataSource) {
        String sha256 = record.data().sha256();
        DataSubset subset = cachedSubset
                .filter(cached -> cached.getIdentity().sha256().equals(sha256))
                .orElseGet(() -> DataSubset.restoreSubset(
                        repository.openDataSet(
                                dataSource, record.settings().getNetwork().getImageSize(), TaskMonitor.createSilent()),
                        record.settings().getImagesPerClass(),
                        record.data()));
        if (!subset.getIdentity().sha256().equals(sha256)) {
            throw new UserFacingException("The images of " + record.data().name()
                    + " have changed since this run was trained. Train it again");
        }
        cachedSubset = Optional.of(subset);
        return subset;
    }
}
