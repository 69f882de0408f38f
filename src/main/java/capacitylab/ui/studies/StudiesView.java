package capacitylab.ui.studies;

import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.NotificationModel;
import java.nio.file.Path;
import java.util.function.Consumer;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.scene.layout.BorderPane;
import javafx.util.Duration;

/// The Studies view, with the study form on the left, results in the centre and the list of studies on the right.
public final class StudiesView extends BorderPane {
    /// Creates the view, which polls the studies' directories while it is showing.
    ///
    /// @param openPath opens a file or directory that the user selects
    /// @param runOpener opens the run in a directory
    public StudiesView(
            DataSetSelectionModel data,
            FilePicker picker,
            ExportController exporter,
            NotificationModel notifications,
            PresentationMode presentation,
            StudyQueueModel queue,
            StudyFormModel studyForm,
            Consumer<Path> openPath,
            Consumer<Path> runOpener) {
        var resultsModel = new StudyResultsModel(queue, studyForm, notifications);
        setLeft(StudyFormPane.createPane(data, picker, exporter, studyForm));
        setCenter(new StudyResultsPane(exporter, resultsModel, runOpener));
        setRight(new StudyQueuePane(picker, queue, openPath));
        presentation.bindSidebarVisibility(this);
        var pollTimer = new Timeline(
                new KeyFrame(Duration.ZERO, _ -> resultsModel.reloadSnapshots()), new KeyFrame(Duration.seconds(1.5)));
        pollTimer.setCycleCount(Animation.INDEFINITE);
        LayoutFactory.showingProperty(this).subscribe(showing -> {
            if (showing) {
                pollTimer.playFromStart();
            } else {
                pollTimer.stop();
            }
        });
    }
}
