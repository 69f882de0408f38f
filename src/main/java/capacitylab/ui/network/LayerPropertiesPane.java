package capacitylab.ui.network;

import capacitylab.error.UserFacingException;
import capacitylab.format.DecimalParser;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Activation;
import capacitylab.network.Layer;
import capacitylab.network.LayerOverrides;
import capacitylab.network.NetworkDefinition;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Label;
import javafx.scene.control.Spinner;
import javafx.scene.control.TextField;
import javafx.scene.control.TextFormatter;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.VBox;
import org.apache.commons.lang3.StringUtils;

/// Edits the selected layer's fields and overrides or, if the input is selected, the settings of the whole network.
final class LayerPropertiesPane extends VBox {
    private static final Map<String, String> FIELD_TITLES =
            Map.of("filters1x1", "1×1 filters", "filters3x3", "3×3 filters", "percent", "Dropout rate (%)");

    private final NetworkEditorModel editor;
    private final Label errorLabel = LabelFactory.createLabel("", "problem");

    /// True while this pane applies an edit. The controls are not rebuilt then, since that would lose the focus.
    private boolean isEditing;

    /// Incremented whenever the controls are rebuilt; see [#createFieldUpdater].
    private int generation;

    LayerPropertiesPane(NetworkEditorModel editor) {
        this.editor = editor;
        errorLabel.setId("field-problem");
        errorLabel.setMinHeight(USE_PREF_SIZE);
        editor.network.subscribe((_, _) -> rebuildControls());
        editor.selectedIndex.subscribe(_ -> rebuildControls());
        getStyleClass().addAll("section", "compact", "properties");
    }

    private void rebuildControls() {
        if (isEditing) {
            return;
        }
        generation++;
        errorLabel.setText("");
        getChildren().clear();
        if (editor.selectedIndex.get() == NetworkEditorModel.INPUT_INDEX) {
            showNetwork(editor.network.get());
        } else {
            editor.findLayer(editor.selectedIndex.get())
                    .ifPresentOrElse(
                            this::showLayer, () -> addHeading("Output", "One unit for each class, with no noise."));
        }
        getChildren().add(errorLabel);
    }

    private void showNetwork(NetworkDefinition network) {
        addHeading("Image", "Smaller images are enlarged to this size. Select a layer to edit it.");
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(
                form,
                "Size (pixels)",
                createSpinner("input", network.getImageSize(), NetworkDefinition.MIN_IMAGE_SIZE));
        LayoutFactory.addRow(
                form, "Batch norm's ε", createDecimalField("epsilon", network.epsilon(), "0.001", editor::setField));
        getChildren()
                .addAll(
                        form,
                        createCheckBox(
                                "evenPadding", "Pad evenly, as PyTorch does", network.evenPadding(), editor::setField),
                        createCheckBox(
                                "imagenetScaling",
                                "Scale colours as for ImageNet",
                                network.imagenetScaling(),
                                editor::setField));
    }

    private void showLayer(Layer layer) {
        LayerTemplate template = LayerTemplate.findByLayer(layer);
        addHeading((editor.selectedIndex.get() + 1) + ". " + template.title, template.getDescription());
        GridPane form = LayoutFactory.createForm();
        JsonFiles.MAPPER.valueToTree(layer).forEachEntry((fieldName, value) -> {
            if (value.isInt()) {
                LayoutFactory.addRow(
                        form,
                        FIELD_TITLES.getOrDefault(fieldName, StringUtils.capitalize(fieldName)),
                        createSpinner(fieldName, value.intValue(), 1));
            }
        });
        getChildren().add(form);
        if (layer instanceof Layer.MaxPool pool) {
            getChildren().add(createCheckBox("padded", "Padded", pool.padded(), editor::setField));
        }
        if (layer.supportsOverrides()) {
            showOverrides(
                    layer.getEffectiveOverrides(), template == LayerTemplate.NOISE, layer.getNarrowableWidth() > 0);
        }
    }

    private void showOverrides(LayerOverrides overrides, boolean noiseOnly, boolean supportsBottleneck) {
        addHeading("Overrides for this layer", "Without an override, the layer follows the Bench's sliders.");
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(
                form, "Noise σ", createDecimalField("sigma", overrides.sigma(), "as the slider", editor::setOverride));
        getChildren()
                .addAll(
                        form,
                        createCheckBox(
                                "multiplied",
                                "Noise is multiplied, not added",
                                overrides.multiplied(),
                                editor::setOverride),
                        createCheckBox(
                                "trainingOnly",
                                "Noise in training only",
                                overrides.trainingOnly(),
                                editor::setOverride));
        if (noiseOnly) {
            return;
        }
        var activation = new SimpleObjectProperty<>(overrides.activation());
        List<Optional<Activation>> choices = Stream.concat(
                        Stream.of(Optional.<Activation>empty()),
                        Stream.of(Activation.values()).map(Optional::of))
                .toList();
        LayoutFactory.addRow(
                form,
                "Activation",
                ControlFactory.createComboBox(
                        "field-activation",
                        choices,
                        selected -> selected.map(Activation::getTitle).orElse("as the slider"),
                        activation));
        Consumer<Object> updater = createFieldUpdater("activation", editor::setOverride);
        activation.subscribe((_, selected) -> updater.accept(selected));
        Node bottleneckCheckBox =
                createCheckBox("bottleneck", "The bottleneck goes here", overrides.bottleneck(), editor::setOverride);
        bottleneckCheckBox.setDisable(!supportsBottleneck && !overrides.bottleneck());
        getChildren()
                .addAll(
                        createCheckBox(
                                "beforeActivation",
                                "Noise before the activation",
                                overrides.beforeActivation(),
                                editor::setOverride),
                        bottleneckCheckBox,
                        createCheckBox(
                                "frozen", "Frozen: its weights do not learn", overrides.frozen(), editor::setOverride),
                        createCheckBox("noBatchNorm", "No batch norm", overrides.noBatchNorm(), editor::setOverride));
    }

    private void addHeading(String title, String explanation) {
        Label explanationLabel = LabelFactory.createParagraph(explanation);
        getChildren().addAll(LabelFactory.createLabel(title, "heading"), explanationLabel);
    }

    private Spinner<Integer> createSpinner(String fieldName, int value, int minValue) {
        var spinner = new Spinner<Integer>(minValue, 99_999, value);
        spinner.setId("field-" + fieldName);
        spinner.setEditable(true);
        spinner.setPrefWidth(0);
        spinner.getEditor().setTextFormatter(new TextFormatter<String>(change -> {
            change.setText(change.getControlNewText().matches("\\d{0,5}") ? change.getText() : "");
            return change;
        }));
        Consumer<Object> updater = createFieldUpdater(fieldName, editor::setField);
        spinner.valueProperty().subscribe((oldValue, newValue) -> {
            if (newValue == null) {
                spinner.getValueFactory().setValue(oldValue);
            } else {
                updater.accept(newValue);
            }
        });
        return spinner;
    }

    private TextField createDecimalField(
            String fieldName, Optional<Double> value, String promptText, BiConsumer<String, Object> setter) {
        var textField = new TextField(value.map(TextFormats::formatNumber).orElse(""));
        textField.setId("field-" + fieldName);
        textField.setPromptText(promptText);
        textField.setPrefWidth(0);
        Consumer<String> updater = createFieldUpdater(
                fieldName,
                (name, text) -> setter.accept(
                        name, text.isBlank() ? Optional.empty() : Optional.of(DecimalParser.parse(name, text))));
        textField.textProperty().subscribe((_, text) -> updater.accept(text));
        return textField;
    }

    private CheckBox createCheckBox(String fieldName, String title, boolean value, BiConsumer<String, Object> setter) {
        var checkBox = new CheckBox(title);
        checkBox.setId("field-" + fieldName);
        checkBox.setSelected(value);
        Consumer<Object> updater = createFieldUpdater(fieldName, setter);
        checkBox.selectedProperty().subscribe((_, selected) -> updater.accept(selected));
        return checkBox;
    }

    /// Returns a consumer that applies a value to `fieldName` until the controls are rebuilt. A replaced control
    /// may still fire an event as it loses the focus, and must not edit another layer.
    private <T> Consumer<T> createFieldUpdater(String fieldName, BiConsumer<String, T> setter) {
        int creationGeneration = generation;
        return value -> {
            if (creationGeneration == generation) {
                isEditing = true;
                try {
                    setter.accept(fieldName, value);
                    errorLabel.setText("");
                } catch (UserFacingException e) {
                    errorLabel.setText("Not changed: " + UserFacingException.describeError(e));
                } finally {
                    isEditing = false;
                }
            }
        };
    }
}
