package capacitylab.ui.human;

import capacitylab.format.TextFormats;
import capacitylab.human.ParticipantFile;
import capacitylab.human.ParticipantRecord;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.FilePicker;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.collections.ObservableSet;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/// Lists the participants, each with a check box that includes them in the analysis.
final class ParticipantsPane extends VBox {
    ParticipantsPane(FilePicker picker, ExportController exporter, ParticipantListModel participantList) {
        var listView = new ListView<>(participantList.participants);
        listView.setId("participants");
        listView.setAccessibleText("Participants");
        listView.getStyleClass().add("two-lines");
        listView.setPlaceholder(LabelFactory.createLabel(
                "Each participant gets a file, under an anonymous ID. Drop a class's files here to analyse them together.",
                "hint"));
        listView.setCellFactory(_ -> new ParticipantCell(participantList.excludedIds));
        ControlFactory.bindSelection(listView.getSelectionModel(), participantList.selected);
        VBox.setVgrow(listView, Priority.ALWAYS);

        Button saveButton = ControlFactory.createButton(
                "save-participant",
                "Save a copy…",
                () -> participantList
                        .selected
                        .get()
                        .ifPresent(participant -> exporter.saveFile(
                                participant.getId(),
                                "csv",
                                "",
                                file -> ParticipantFile.writeParticipant(participant, file))));
        saveButton.disableProperty().bind(participantList.selected.map(Optional::isEmpty));
        LabelFactory.setHelpText(saveButton, "Saves a copy of the selected participant's file");
        Button clearButton =
                ControlFactory.createButton("clear-participants", "Clear added", participantList.addedPaths::clear);
        clearButton.disableProperty().bind(Bindings.isEmpty(participantList.addedPaths));
        LabelFactory.setHelpText(clearButton, "Removes the added files from the list, without deleting them.");
        Button addButton = ControlFactory.createButton(
                "add-participants",
                "Add files…",
                () -> participantList.addPaths(picker.chooseFiles("Choose participants' files")));
        getChildren()
                .addAll(
                        LayoutFactory.createJustifiedRow(
                                LabelFactory.createLabel("Participants", "heading"), addButton),
                        listView,
                        LayoutFactory.createRow(saveButton, clearButton));
        getStyleClass().addAll("side", "previews", "section", "compact");
    }

    private static final class ParticipantCell extends ListCell<ParticipantRecord> {
        private final ObservableSet<String> excludedIds;
        private final CheckBox checkBox = new CheckBox();

        ParticipantCell(ObservableSet<String> excludedIds) {
            this.excludedIds = excludedIds;
            setPrefWidth(0);
            checkBox.setOnAction(_ -> {
                if (!excludedIds.remove(getItem().getId())) {
                    excludedIds.add(getItem().getId());
                }
            });
        }

        @Override
        protected void updateItem(@Nullable ParticipantRecord participant, boolean empty) {
            super.updateItem(participant, empty);
            setGraphic(participant == null ? null : checkBox);
            setText(
                    participant == null
                            ? ""
                            : "%s · %s\n%s, %s"
                                    .formatted(
                                            participant.getId(),
                                            participant.isFinished()
                                                    ? participant.computeTestAccuracy().stream()
                                                            .mapToObj(TextFormats::formatPercent)
                                                            .findFirst()
                                                            .orElse("no valid test")
                                                    : "unfinished",
                                            participant.getProtocol().getStimuliTitle(),
                                            participant
                                                    .getProtocol()
                                                    .getVersion()
                                                    .getKeyword()));
            if (participant != null) {
                checkBox.setSelected(!excludedIds.contains(participant.getId()));
                checkBox.setAccessibleText("Analyse " + participant.getId());
            }
        }
    }
}
