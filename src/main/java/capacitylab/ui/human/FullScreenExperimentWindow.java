package capacitylab.ui.human;

import capacitylab.error.UserFacingException;
import capacitylab.human.ParticipantFile;
import capacitylab.human.ParticipantRecord;
import capacitylab.human.ProtocolParameter;
import capacitylab.human.Trial;
import capacitylab.human.TrialSchedule;
import capacitylab.human.TrialStateMachine;
import capacitylab.ui.controls.FxImageConverter;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.NotificationModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javafx.animation.AnimationTimer;
import javafx.scene.Cursor;
import javafx.scene.Node;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.stage.Stage;
import javafx.stage.Window;

/// Presents the experiment in a full-screen window. Escape ends it, and the completed trials are kept.
final class FullScreenExperimentWindow {
    private final Stage stage = new Stage();
    private final TrialSchedule schedule;
    private final TrialStateMachine stateMachine;
    private final List<Image> images;
    private final Map<TrialStateMachine.Screen, Node> screens = new EnumMap<>(TrialStateMachine.Screen.class);
    private final ImageView stimulusView = new ImageView();
    private final List<Trial> trials = new ArrayList<>();
    private final BackgroundExecutor diskExecutor;
    private final Path initialFile;
    private final NotificationModel notifications;

    /// The output file. It differs from `initialFile` if another program has kept that file open. Only the thread
    /// of `diskExecutor` accesses it.
    private Path file;

    private final Runnable onClosed;
    private final AnimationTimer frameTimer;

    /// Creates the window without showing it.
    ///
    /// @param onClosed run once the window has closed and the participant file is complete
    FullScreenExperimentWindow(
            Window owner,
            ProtocolModel.PreparedSession preparedSession,
            Path directory,
            NotificationModel notifications,
            Runnable onClosed) {
        schedule = preparedSession.schedule();
        initialFile = ParticipantFile.resolvePath(directory, schedule);
        file = initialFile;
        this.notifications = notifications;
        this.onClosed = onClosed;
        diskExecutor = BackgroundExecutor.createSerial(error -> {
            notifications.showError("The experiment stopped, since a trial could not be saved. "
                    + UserFacingException.describeError(error));
            stage.hide();
        });
        stateMachine = new TrialStateMachine(schedule, this::saveTrial);
        int imageSize = schedule.protocol().getValue(ProtocolParameter.SIZE_PX);
        images = preparedSession.images().stream()
                .map(thumbnail -> FxImageConverter.toUpscaledImage(thumbnail, imageSize))
                .toList();
        stimulusView.setFitWidth(imageSize);
        stimulusView.setFitHeight(imageSize);

        // JavaFX synchronises with the display's refresh only while every frame has a change; otherwise it
        // pulses at 60 Hz.
        var repaintTrigger = new Region();
        repaintTrigger.getStyleClass().add("heartbeat");
        var root = new StackPane(repaintTrigger);
        root.getStyleClass().add("experiment-screen");
        for (TrialStateMachine.Screen screen : TrialStateMachine.Screen.values()) {
            Node node = screen == TrialStateMachine.Screen.STIMULUS
                    ? stimulusView
                    : InstructionScreens.createScreen(screen, schedule.protocol());
            node.setId("screen-" + screen.name().toLowerCase(Locale.ROOT));
            node.setVisible(false);
            screens.put(screen, node);
            root.getChildren().add(node);
        }
        frameTimer = new AnimationTimer() {
            @Override
            public void handle(long pulseNanos) {
                showScreen(stateMachine.advanceFrame(System.nanoTime()));
                repaintTrigger.setTranslateX(1 - repaintTrigger.getTranslateX());
            }
        };

        var scene = new Scene(root);
        scene.getStylesheets().add("assets/workbench.css");
        scene.setCursor(Cursor.NONE);
        scene.setOnKeyPressed(this::handleKeyPress);
        scene.setOnKeyReleased(event -> stateMachine.handleKeyRelease(getKeyName(event)));
        stage.setScene(scene);
        stage.setTitle("Capacity Lab experiment");
        // Full-screen mode uses the screen that the stage is on.
        stage.setX(owner.getX());
        stage.setY(owner.getY());
        stage.setWidth(owner.getWidth());
        stage.setHeight(owner.getHeight());
        stage.setFullScreenExitKeyCombination(KeyCombination.NO_MATCH);
        stage.setFullScreen(true);
        stage.focusedProperty().subscribe((_, focused) -> stateMachine.setFocused(focused));
        stage.setOnHidden(_ -> handleClose());
        owner.showingProperty().when(stage.showingProperty()).subscribe((_, _) -> stage.hide());
    }

    void showWindow() {
        stage.show();
        frameTimer.start();
    }

    private void showScreen(TrialStateMachine.Screen currentScreen) {
        stimulusView.setImage(images.get(stateMachine.getImageIndex()));
        screens.forEach((screen, node) -> node.setVisible(screen == currentScreen));
    }

    private void handleKeyPress(KeyEvent event) {
        long nowNanos = System.nanoTime();
        if (event.getCode() == KeyCode.ESCAPE
                || (stateMachine.getScreen() == TrialStateMachine.Screen.END && event.getCode() == KeyCode.SPACE)) {
            stage.hide();
        } else {
            stateMachine.handleKeyPress(getKeyName(event), nowNanos);
        }
    }

    /// Returns the key's name in lower case. It uses the key code, which ignores Shift and Caps Lock, or else the
    /// text, because a keyboard layout without Latin letters may have no codes.
    private static String getKeyName(KeyEvent event) {
        KeyCode code = event.getCode();
        return (code.isLetterKey() || code == KeyCode.SPACE ? code.getChar() : event.getText())
                .toLowerCase(Locale.ROOT);
    }

    private void saveTrial(Trial trial) {
        trials.add(trial);
        var participant = new ParticipantRecord(schedule, List.copyOf(trials));
        diskExecutor.runAsync(
                () -> {
                    file = ParticipantFile.writeOrRedirect(participant, file);
                    return participant;
                },
                _ -> stateMachine.confirmTrialSaved());
    }

    private void handleClose() {
        frameTimer.stop();
        stateMachine.abortSession(System.nanoTime());
        diskExecutor.runAsync(() -> file, lastFile -> {
            if (!lastFile.equals(initialFile)) {
                notifications.showError("Another program kept %s open, so the complete file is %s"
                        .formatted(initialFile.getFileName(), lastFile));
            }
            onClosed.run();
        });
    }
}
