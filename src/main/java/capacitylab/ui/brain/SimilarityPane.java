package capacitylab.ui.brain;

import atlantafx.base.theme.Styles;
import capacitylab.analysis.rsa.RsaTableBuilder;
import capacitylab.analysis.rsa.RsatoolboxWriter;
import capacitylab.format.TextFormats;
import capacitylab.report.RsaReport;
import capacitylab.rsa.BootstrapConfig;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.ReferenceRdms;
import capacitylab.rsa.io.RdmFile;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.ExportableTabsPane;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.SettingsSidebar;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.NotificationModel;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.apache.commons.lang3.StringUtils;

/// Shows the settings of an RSA comparison on the left and its figures in the centre.
public final class SimilarityPane extends BorderPane {
    private static final String INPUT_PAGE = "Input";
    private static final String SIMILARITY_PAGE = "Similarity";

    private final FilePicker picker;
    private final ExportController exporter;
    private final SimilarityModel model;
    private final ReferenceModel reference;

    public SimilarityPane(
            FilePicker picker, ExportController exporter, NotificationModel notifications, SimilarityModel model) {
        this.picker = picker;
        this.exporter = exporter;
        this.model = model;
        reference = model.reference;
        setLeft(createSidebar());
        var layerModel = new LayerRdmModel(model.report);
        var pages = new ExportableTabsPane("export-brain");
        Node inputPane = LayoutFactory.createScrollPane(new InputPane(reference));
        pages.addPage(
                INPUT_PAGE, () -> new ExportableTabsPane.Page(inputPane, new SimpleObjectProperty<>(Optional.empty())));
        pages.addPage(
                SIMILARITY_PAGE,
                () -> ExportableTabsPane.Page.createFigurePage(
                        exporter,
                        "similarity",
                        model.report.map(report -> report.map(RsaReport::figure)),
                        createWelcomePane()));
        pages.addPage(
                "RDMs",
                () -> new ExportableTabsPane.Page(
                                new StackPane(
                                        new RdmHeatMapPane(layerModel, notifications), createPlaceholder(layerModel)),
                                layerModel.selectedRdm.map(value -> value.map(rdm -> () -> new BackgroundExecutor(
                                                notifications::showError)
                                        .runAsync(
                                                rdm::createHeatMapFigure, figure -> exporter.export("rdms", figure)))))
                        .withFooter(createLayerSelector(layerModel)));
        pages.addPage(
                "Scaling",
                () -> ExportableTabsPane.Page.createFigurePage(
                                exporter,
                                "scaling",
                                BackgroundExecutor.mapAsync(
                                        layerModel.selectedRdm,
                                        LayerRdmModel.SelectedRdm::createScalingFigure,
                                        notifications),
                                createPlaceholder(layerModel))
                        .withFooter(createLayerSelector(layerModel)));
        pages.addPage(
                "Details",
                () -> new ExportableTabsPane.Page(
                        new DetailsPane(model),
                        model.report.map(report -> report.flatMap(RsaReport::rsaResult)
                                .map(result -> () ->
                                        exporter.export("tests", () -> RsaTableBuilder.createTestTable(result))))));
        setCenter(pages);
        pages.showPage(SIMILARITY_PAGE);
        reference.file.subscribe(file -> file.ifPresent(_ -> pages.showPage(INPUT_PAGE)));
        model.report.subscribe((_, _) -> {
            if (inputPane.getScene() != null) {
                pages.showPage(SIMILARITY_PAGE);
            }
        });
        LayoutFactory.showingProperty(this).subscribe(value -> {
            if (value) {
                model.reloadChoices();
            }
        });
    }

    private static Node createWelcomePane() {
        return LabelFactory.createWelcomePane(
                "Does a network see as a brain does?",
                "Choose a network and press Compare. Each layer's representational dissimilarity matrix (RDM) shows which images it finds alike. It is compared with the RDMs of human inferior temporal (IT) cortex or, offline, with a model of the categories.");
    }

    private static Node createPlaceholder(LayerRdmModel layerModel) {
        var placeholder = new StackPane(LabelFactory.createParagraph(layerModel.placeholderText));
        placeholder.visibleProperty().bind(layerModel.selectedRdm.map(Optional::isEmpty));
        var overlay = new StackPane(placeholder);
        overlay.setMouseTransparent(true);
        return overlay;
    }

    private Node createLayerSelector(LayerRdmModel layerModel) {
        ComboBox<String> networkBox = ControlFactory.createComboBox(
                "rdm-network", layerModel.networkNames, name -> name, layerModel.selectedNetwork);
        networkBox.setAccessibleText("Network");
        ComboBox<String> layerBox = ControlFactory.createComboBox(
                "rdm-layer", layerModel.layerNames, name -> name, layerModel.selectedLayer);
        layerBox.setAccessibleText("Layer");
        networkBox.setMinWidth(0);
        Button saveButton = ControlFactory.createButton(
                "save-rdms",
                "Save for rsatoolbox…",
                () -> model.report
                        .get()
                        .flatMap(RsaReport::rsaResult)
                        .ifPresent(rsaResult -> exporter.saveFile(
                                "rdms", "hdf5", "", file -> RsatoolboxWriter.writeLayers(file, rsaResult))));
        saveButton.setMinWidth(USE_PREF_SIZE);
        layerBox.setMinWidth(USE_PREF_SIZE);
        HBox row = LayoutFactory.createRow(networkBox, layerBox, saveButton);
        row.getStyleClass().addAll("tools", "compact", "footer");
        LayoutFactory.bindVisibility(row, Bindings.isNotEmpty(layerModel.networkNames));
        return row;
    }

    private Node createSidebar() {
        GridPane referenceForm = LayoutFactory.createForm();
        LayoutFactory.addRow(
                referenceForm,
                "Stimuli",
                ControlFactory.createMenuButton(
                        "stimuli",
                        reference.stimuli.map(stimulusSet -> stimulusSet.getStimulusCount()
                                + (stimulusSet.hasImages() ? " of " : " ")
                                + stimulusSet.name()),
                        ControlFactory.createMenuItem("Built-in objects", reference::useBuiltInStimuli),
                        ControlFactory.createMenuItem(
                                "A directory of images…",
                                () -> picker.chooseDirectory("Choose a directory of stimuli")
                                        .ifPresent(reference::openStimuli)),
                        ControlFactory.createMenuItem(
                                "A MAT file…",
                                () -> picker.chooseFile("Choose a MAT file of stimuli")
                                        .ifPresent(reference::openStimuli)),
                        ControlFactory.createMenuItem(
                                "No images, for external models", reference::useStimuliWithoutImages)));
        LayoutFactory.addRow(
                referenceForm,
                "Reference",
                ControlFactory.createMenuButton(
                        "reference",
                        reference.file.map(file -> file.map(RdmFile::getTitle).orElse("Category model")),
                        ControlFactory.createMenuItem("Category model", reference::useCategoryModel),
                        ControlFactory.createMenuItem(
                                "RDMs in a MAT, NumPy, HDF5, CSV or xlsx file…",
                                () -> picker.chooseFile("Choose a file of RDMs").ifPresent(model::openRdms)),
                        ControlFactory.createMenuItem(
                                "RDMs in a directory, a file for each subject…",
                                () -> picker.chooseDirectory("Choose a directory of RDMs")
                                        .ifPresent(model::openRdms))));
        ComboBox<String> variableBox = LayoutFactory.addRow(
                referenceForm,
                "Variable",
                ControlFactory.createComboBox("variable", reference.variables, name -> name, reference.variable));
        variableBox.setPrefWidth(0);
        variableBox
                .disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> reference.file.get().isEmpty() || reference.variables.size() < 2,
                        reference.file,
                        reference.variables));
        Button kriegeskorte92Button = ControlFactory.createButton("ninety-two", "", reference::useKriegeskorte92);
        kriegeskorte92Button
                .textProperty()
                .bind(reference.isKriegeskorte92Installed.map(isInstalled ->
                        isInstalled ? "Use the 92 stimuli and human IT" : "Download 92 stimuli and human IT (4 MB)"));
        kriegeskorte92Button.setMaxWidth(Double.MAX_VALUE);
        LabelFactory.setHelpText(kriegeskorte92Button, "Kriegeskorte et al. (2008), with four subjects.");

        GridPane form = LayoutFactory.createForm();
        var menus = new NetworkMenus(model, picker);
        LayoutFactory.addRow(form, "Network", menus.createFirstMenu());
        LayoutFactory.addRow(form, "Compare with", menus.createSecondMenu());
        LayoutFactory.addRow(
                form, "And with", menus.createFurtherMenu(), "Any number of further networks, of any depth");
        LayoutFactory.addRow(
                form,
                "Distance",
                ControlFactory.createComboBox(
                        "distance", List.of(DistanceMetric.values()), LabelFactory::formatEnumName, model.distance),
                "The measure of dissimilarity between two images' patterns of activity");
        LayoutFactory.addRow(
                form,
                "Method",
                ControlFactory.createComboBox(
                        "method", List.of(CorrelationMethod.values()), CorrelationMethod::getTitle, model.method),
                "How two RDMs are correlated. Tau-a does not favour a model that predicts ties.");
        LayoutFactory.addRow(
                form,
                "Noise",
                ControlFactory.createComboBox(
                        "draws",
                        List.of(0, 1, 10, 100),
                        drawCount ->
                                drawCount == 0 ? "Off" : "Mean of " + TextFormats.formatQuantity(drawCount, "draw"),
                        model.noiseDrawCount),
                "A noisy network's responses can be averaged over repeated presentations, as a brain's are");
        LayoutFactory.addRow(
                form,
                "Bootstrap",
                ControlFactory.createComboBox(
                        "bootstrap",
                        Stream.concat(
                                        Stream.of(Optional.<BootstrapConfig.Factor>empty()),
                                        Stream.of(BootstrapConfig.Factor.values())
                                                .map(Optional::of))
                                .toList(),
                        factor -> factor.map(value -> StringUtils.capitalize(value.getTitle()))
                                .orElse("Off"),
                        model.bootstrapFactor),
                "Intervals and tests from 1,000 resamples, which generalise to other subjects, other stimuli or both");

        Button compareButton = ControlFactory.createButton("compare", "_Compare", model::runComparison, Styles.ACCENT);
        compareButton
                .textProperty()
                .bind(model.needsDownload.map(
                        needsDownload -> needsDownload ? "Download (102 MB) and _compare" : "_Compare"));
        compareButton.setMaxWidth(Double.MAX_VALUE);
        compareButton
                .disableProperty()
                .bind(Bindings.createBooleanBinding(
                        () -> reference.preview.get().reference().isEmpty()
                                || model.firstNetwork.get().isEmpty(),
                        reference.preview,
                        model.firstNetwork));
        LayoutFactory.bindVisibility(compareButton, model.task.running.not());
        ObservableValue<String> summary =
                model.firstNetwork.flatMap(firstNetwork -> reference.preview.map(preview -> firstNetwork.isEmpty()
                        ? "Train a network on the Bench, or choose one above"
                        : preview.reference().map(ReferenceRdms::getTitle).orElse("")));
        return new SettingsSidebar(
                new VBox(referenceForm, kriegeskorte92Button),
                new VBox(form),
                summary,
                reference.preview.map(ReferenceModel.Preview::error),
                new VBox(
                        compareButton,
                        ControlFactory.createProgressRow("cancel-comparing", model.task, model.task.running)));
    }
}
