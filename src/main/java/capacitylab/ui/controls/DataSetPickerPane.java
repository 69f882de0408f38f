package capacitylab.ui.controls;

import atlantafx.base.theme.Styles;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.ui.state.DataSetSelectionModel;
import capacitylab.ui.state.FilePicker;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;

/// Lets the user select a data set, and download or import CIFAR-10.
public final class DataSetPickerPane extends VBox {
    /// Creates a pane that shows the data set's status.
    ///
    /// @param form the form to which the combo box's row is added
    /// @param idPrefix the prefix of the controls' IDs
    public DataSetPickerPane(GridPane form, String idPrefix, DataSetSelectionModel data, FilePicker picker) {
        this(form, idPrefix, data, picker, data.status);
    }

    /// Creates a pane with a custom status line.
    ///
    /// @param statusText shown under the combo box instead of the data set's contents
    public DataSetPickerPane(
            GridPane form,
            String idPrefix,
            DataSetSelectionModel data,
            FilePicker picker,
            ObservableValue<String> statusText) {
        LayoutFactory.addRow(
                        form,
                        "Data",
                        ControlFactory.createComboBox(
                                idPrefix + "data", data.sources, DataSetRepository::getTitle, data.source))
                .setPrefWidth(0);
        Label statusLabel = LabelFactory.createParagraph(statusText);
        statusLabel.setId(idPrefix + "data-status");
        HBox installButtons = LayoutFactory.createRow(
                ControlFactory.createButton(
                        idPrefix + "download", "Download (170 MB)", data::downloadCifar, Styles.ACCENT),
                ControlFactory.createButton(
                        idPrefix + "import-archive",
                        "Archive…",
                        () -> picker.chooseFile("Choose CIFAR-10's archive").ifPresent(data::importCifar)),
                ControlFactory.createButton(
                        idPrefix + "import-directory",
                        "Folder…",
                        () -> picker.chooseDirectory("Choose CIFAR-10's directory")
                                .ifPresent(data::importCifar)));
        installButtons.getStyleClass().add("compact");
        LayoutFactory.bindVisibility(installButtons, data.cifarIncomplete.and(data.installTask.running.not()));
        getChildren()
                .addAll(
                        form,
                        statusLabel,
                        installButtons,
                        ControlFactory.createProgressRow(
                                idPrefix + "cancel-download", data.installTask, data.installTask.running),
                        ControlFactory.createProgressRow(
                                idPrefix + "cancel-opening",
                                data.openTask,
                                data.openTask.running.and(data.openTask.progress.greaterThanOrEqualTo(0))));
        getStyleClass().addAll("section", "source");
    }
}
