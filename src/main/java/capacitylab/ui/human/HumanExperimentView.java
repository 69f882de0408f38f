package capacitylab.ui.human;

import atlantafx.base.theme.Styles;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.HelpTexts;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.controls.SettingsSidebar;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.NotificationModel;
import java.util.List;
import java.util.Optional;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import javafx.stage.Window;

/// The Human view, with the protocol on the left, results in the centre and the participants on the right.
public final class HumanExperimentView extends BorderPane {
    private final FilePicker picker;
    private final HumanExperimentModel model;
    private final ProtocolModel protocol;

    public HumanExperimentView(
            Window owner,
            FilePicker picker,
            ExportController exporter,
            NotificationModel notifications,
            PresentationMode presentation,
            HumanExperimentModel model) {
        this.picker = picker;
        this.model = model;
        protocol = model.protocol;
        var resultsPane = new HumanResultsPane(exporter, model.participantList, model::getYokedNetwork);
        setLeft(createSidebar());
        setCenter(resultsPane);
        setRight(new ParticipantsPane(picker, exporter, model.participantList));
        presentation.bindSidebarVisibility(this);
        model.yokedPageRequestCount.subscribe((_, _) -> resultsPane.showYokedNetworkPage());
        model.session.subscribe(session -> session.ifPresent(preparedSession -> new FullScreenExperimentWindow(
                        owner, preparedSession, model.participantList.directory, notifications, model::finishSession)
                .showWindow()));
    }

    private Node createSidebar() {
        GridPane choiceForm = LayoutFactory.createForm();
        LayoutFactory.addRow(
                choiceForm,
                "Images",
                ControlFactory.createComboBox(
                        "human-stimuli",
                        List.of(ProtocolModel.StimulusChoice.values()),
                        choice -> choice == ProtocolModel.StimulusChoice.EITHER
                                ? "Either, at random"
                                : LabelFactory.formatEnumName(choice),
                        protocol.stimulusChoice),
                "People learn novel objects easily, and random pixels hardly at all. The paper gave each participant one kind");
        MenuButton objectsMenu = ControlFactory.createMenuButton(
                "human-objects",
                protocol.objectPool.map(stimulusPool -> protocol.objectDirectory
                        .get()
                        .map(directory -> directory.getFileName() + " (" + stimulusPool.getName() + ")")
                        .orElse("Built-in")),
                ControlFactory.createMenuItem("Built-in", () -> protocol.selectObjectDirectory(Optional.empty())),
                ControlFactory.createMenuItem(
                        "A directory of images…",
                        () -> picker.chooseDirectory("Choose a directory of images")
                                .ifPresent(directory -> protocol.selectObjectDirectory(Optional.of(directory)))));
        LayoutFactory.addRow(choiceForm, "Objects", objectsMenu);
        LayoutFactory.addRow(
                choiceForm,
                "Version",
                ControlFactory.createSegmentedButton(
                        List.of(Protocol.Version.values()), LabelFactory::formatEnumName, protocol.version),
                "Only participants who did the same version are analysed together");

        GridPane parameterForm = LayoutFactory.createForm();
        for (ProtocolParameter parameter : ProtocolParameter.values()) {
            LayoutFactory.addRow(
                    parameterForm,
                    parameter.getTitle(),
                    ControlFactory.createTextField(
                            "protocol-" + parameter.getKeyword(), protocol.textProperty(parameter)),
                    HelpTexts.getHelpText(parameter));
        }
        LayoutFactory.addRow(
                parameterForm,
                "Keys",
                ControlFactory.createTextField("human-keys", protocol.responseKeys),
                "The two letters to answer with, one for each category");

        Button startButton = ControlFactory.createButton(
                "take-part", "_Take part", () -> model.startSession(_ -> {}), Styles.ACCENT);
        startButton.setMaxWidth(Double.MAX_VALUE);
        startButton.disableProperty().bind(model.readyProperty().map(ready -> !ready));
        return new SettingsSidebar(
                new VBox(choiceForm), new VBox(parameterForm), protocol.summary, protocol.validationError, startButton);
    }
}
