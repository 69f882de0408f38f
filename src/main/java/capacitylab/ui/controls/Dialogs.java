package capacitylab.ui.controls;

import javafx.scene.Node;
import javafx.scene.control.Alert;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.stage.Window;

/// Shows dialogs without blocking the caller.
public final class Dialogs {
    private Dialogs() {}

    /// Shows a confirmation dialog with `question` as its heading, and runs `onConfirm` if the user presses
    /// Delete.
    public static void confirmDelete(Node ownerNode, String question, String consequence, Runnable onConfirm) {
        var deleteButtonType = new ButtonType("Delete", ButtonBar.ButtonData.OK_DONE);
        var alert = new Alert(Alert.AlertType.CONFIRMATION, consequence, deleteButtonType, ButtonType.CANCEL);
        alert.initOwner(ownerNode.getScene().getWindow());
        alert.setHeaderText(question);
        alert.getDialogPane().lookupButton(deleteButtonType).setId("confirm-delete");
        alert.setOnHidden(_ -> {
            if (deleteButtonType.equals(alert.getResult())) {
                onConfirm.run();
            }
        });
        alert.show();
    }

    public static void showInformation(Window owner, String heading, String text) {
        var alert = new Alert(Alert.AlertType.INFORMATION, text);
        alert.initOwner(owner);
        alert.setHeaderText(heading);
        alert.show();
    }
}
