package capacitylab.ui.studies;

import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.state.FilePicker;
import java.nio.file.Path;
import java.util.Map;
import javafx.scene.Node;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.TextField;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.scene.layout.VBox;

/// Shows the path of a study's directory, and offers to copy it or to open it in the file manager.
final class StudyFilesDialog extends Dialog<ButtonType> {
    StudyFilesDialog(Node ownerNode, StudyRow row, FilePicker picker) {
        Path directory = row.directory.path().toAbsolutePath();
        var pathField = new TextField(directory.toString());
        pathField.setId("study-directory");
        pathField.setAccessibleText("Directory");
        pathField.setEditable(false);
        var content = new VBox(
                8,
                LabelFactory.createParagraph(
                        "This directory has the study's runs. Its figure and tables, such as figure.png and results.csv, are written there whenever the study finishes or stops.",
                        "estimate"),
                pathField);
        content.setPrefWidth(620);
        var openType = new ButtonType("Open directory", ButtonBar.ButtonData.OK_DONE);
        var copyType = new ButtonType("Copy path");
        initOwner(ownerNode.getScene().getWindow());
        setTitle("Files of " + row.getTitle());
        getDialogPane().setContent(content);
        getDialogPane().getButtonTypes().addAll(copyType, openType, ButtonType.CLOSE);
        setOnHidden(_ -> {
            if (openType.equals(getResult())) {
                picker.showDirectory(directory);
            } else if (copyType.equals(getResult())) {
                Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.PLAIN_TEXT, directory.toString()));
            }
        });
    }
}
