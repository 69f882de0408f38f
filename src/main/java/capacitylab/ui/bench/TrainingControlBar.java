package capacitylab.ui.bench;

import atlantafx.base.theme.Styles;
import capacitylab.experiment.execution.ExperimentProgress;
import capacitylab.ui.bench.TrainingModel.Phase;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.HistoryModel;
import java.util.List;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ProgressBar;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/// Shows the Train, Pause, Resume and Stop buttons, with the progress or the reason why training cannot start.
final class TrainingControlBar extends VBox {
    private final Button trainButton;

    TrainingControlBar(BenchModel model) {
        TrainingModel training = model.training;
        HistoryModel history = model.history;

        trainButton = ControlFactory.createButton("train", "_Train", model::startTraining, Styles.ACCENT);
        trainButton.disableProperty().bind(model.trainDisabledProperty());

        Button pauseButton = ControlFactory.createButton("pause", "", () -> {
            if (training.busy.get()) {
                training.setPaused(training.phase.get() == Phase.TRAINING);
            } else {
                model.resumeSelectedGroup();
            }
        });
        var resumable = Bindings.createBooleanBinding(
                () -> history.selectedGroup
                        .getValue()
                        .filter(runGroup ->
                                !runGroup.isDone() || runGroup.needsRepair().get())
                        .isPresent(),
                history.revision);
        var repairable = Bindings.createBooleanBinding(
                () -> history.selectedGroup
                        .getValue()
                        .filter(runGroup -> runGroup.needsRepair().get())
                        .isPresent(),
                history.revision);
        var idle = training.busy.not();
        pauseButton
                .textProperty()
                .bind(Bindings.when(training.phase.isEqualTo(Phase.PAUSED).or(idle.and(resumable)))
                        .then(Bindings.when(idle.and(repairable))
                                .then("_Repair")
                                .otherwise("_Resume"))
                        .otherwise("_Pause"));
        pauseButton
                .disableProperty()
                .bind(training.phase.isEqualTo(Phase.STOPPING).or(idle.and(resumable.not())));
        Button stopButton = ControlFactory.createButton("stop", "_Stop", training::stopTraining);
        stopButton.disableProperty().bind(idle.or(training.phase.isEqualTo(Phase.STOPPING)));
        HBox buttonRow = LayoutFactory.createRow(trainButton, pauseButton, stopButton);
        for (Button button : List.of(trainButton, pauseButton, stopButton)) {
            button.setPrefWidth(80);
            button.setMaxWidth(Double.MAX_VALUE);
            HBox.setHgrow(button, Priority.ALWAYS);
        }

        var progressBar = new ProgressBar();
        progressBar.setMaxWidth(Double.MAX_VALUE);
        progressBar.getStyleClass().add(Styles.SMALL);
        progressBar.progressProperty().bind(training.progress.map(ExperimentProgress::fraction));
        HBox.setHgrow(progressBar, Priority.ALWAYS);
        Label statusLabel = LabelFactory.createLabel(
                Bindings.createStringBinding(
                        () -> formatStatus(training), training.phase, training.progress, training.preparationMessage),
                "hint");
        statusLabel.setId("progress");
        HBox progressRow = LayoutFactory.createRow(progressBar, statusLabel);
        progressRow.visibleProperty().bind(training.busy);

        Label errorLabel = LabelFactory.createLabel(model.validationError, "problem");
        errorLabel.setId("validation-error");
        errorLabel.setMinHeight(USE_PREF_SIZE);
        LayoutFactory.bindVisibility(
                errorLabel, model.validationError.isNotEmpty().and(idle));

        getChildren().addAll(new StackPane(progressRow, errorLabel), buttonRow);
        StackPane.setAlignment(errorLabel, Pos.CENTER_LEFT);
        getStyleClass().addAll("section", "control-bar");
    }

    /// Focuses the Train button once it is enabled. It is disabled until the images have loaded, and cannot take
    /// the focus before then.
    @Override
    public void requestFocus() {
        var isPending = new SimpleBooleanProperty(true);
        trainButton.disabledProperty().when(isPending).subscribe(disabled -> {
            if (!disabled) {
                isPending.set(false);
                trainButton.requestFocus();
            }
        });
    }

    private static String formatStatus(TrainingModel training) {
        return switch (training.phase.get()) {
            case IDLE -> "";
            case TRAINING ->
                training.preparationMessage.get().isEmpty()
                        ? training.progress.get().formatSummary()
                        : training.preparationMessage.get();
            case PAUSED -> "Paused";
            case STOPPING -> "Stopping…";
        };
    }
}
