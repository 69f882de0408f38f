package capacitylab.ui.controls;

import capacitylab.chart.AxisStyle;
import capacitylab.chart.CaptionMode;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.FigurePreset;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.FontFamily;
import capacitylab.chart.LegendPosition;
import capacitylab.chart.Palette;
import capacitylab.error.UserFacingException;
import capacitylab.format.DecimalParser;
import capacitylab.format.KeywordEnum;
import capacitylab.format.TextFormats;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import org.controlsfx.control.SegmentedButton;

/// The export dialog's controls for the file format and for every component of a [FigureStyle].
final class ExportStyleForm {
    private static final double NUMBER_FIELD_WIDTH = 60;

    final GridPane pane = LayoutFactory.createForm();
    final ObjectProperty<ExportFormat> format;

    private final SegmentedButton presetButtons = new SegmentedButton();
    private final TextField widthField;
    private final TextField heightField;
    private final TextField dpiField;
    private final ComboBox<FontFamily> fontBox;
    private final TextField fontSizeField;
    private final TextField titleField;
    private final AxisFields xAxisFields;
    private final AxisFields yAxisFields;
    private final ComboBox<Palette> paletteBox;
    private final ComboBox<LegendPosition> legendBox;
    private final ComboBox<CaptionMode> captionBox;
    private final CheckBox lettersBox = new CheckBox("Letter the panels (a, b, c)");

    private record AxisFields(String axisName, TextField label, TextField min, TextField max) {
        void showStyle(AxisStyle style) {
            label.setText(style.label());
            min.setText(formatOptional(style.min()));
            max.setText(formatOptional(style.max()));
        }

        AxisStyle parseStyle() {
            return new AxisStyle(
                    label.getText(),
                    parseOptional("The minimum of the " + axisName + "-axis", min),
                    parseOptional("The maximum of the " + axisName + "-axis", max));
        }
    }

    /// Creates the form with `initialStyle` and `initialFormat`.
    ///
    /// @param onChange runs after each later change of a control
    ExportStyleForm(ExportFormat initialFormat, FigureStyle initialStyle, Runnable onChange) {
        format = new SimpleObjectProperty<>(initialFormat);
        widthField = createNumberField("width", "Width in millimetres", "");
        heightField = createNumberField("height", "Height in millimetres", "Auto");
        dpiField = createNumberField("dpi", "Resolution in dots per inch", "");
        fontBox = createChoiceBox("font", FontFamily.values());
        fontSizeField = createNumberField("font-size", "Font size in points", "");
        titleField = createTextField("title", "Title", "None");
        xAxisFields = createAxisFields("x");
        yAxisFields = createAxisFields("y");
        paletteBox = createChoiceBox("palette", Palette.values());
        legendBox = createChoiceBox("legend", LegendPosition.values());
        captionBox = createChoiceBox("caption", CaptionMode.values());
        lettersBox.setId("export-letters");
        showStyle(initialStyle);
        addRows();
        List.<ObservableValue<?>>of(
                        format,
                        fontBox.valueProperty(),
                        paletteBox.valueProperty(),
                        legendBox.valueProperty(),
                        captionBox.valueProperty(),
                        lettersBox.selectedProperty())
                .forEach(value -> value.subscribe((_, _) -> onChange.run()));
        List.of(
                        widthField,
                        heightField,
                        dpiField,
                        fontSizeField,
                        titleField,
                        xAxisFields.label,
                        xAxisFields.min,
                        xAxisFields.max,
                        yAxisFields.label,
                        yAxisFields.min,
                        yAxisFields.max)
                .forEach(field -> field.textProperty().subscribe((_, _) -> onChange.run()));
    }

    /// Returns the style that the controls describe.
    ///
    /// @throws UserFacingException if a field is invalid
    FigureStyle parseStyle() {
        return new FigureStyle(
                DecimalParser.parse("The width", widthField.getText()),
                parseOptional("The height", heightField),
                (int) Math.round(DecimalParser.parse("The resolution", dpiField.getText())),
                fontBox.getValue(),
                DecimalParser.parse("The font size", fontSizeField.getText()),
                titleField.getText(),
                xAxisFields.parseStyle(),
                yAxisFields.parseStyle(),
                paletteBox.getValue(),
                lettersBox.isSelected(),
                legendBox.getValue(),
                captionBox.getValue());
    }

    private void addRows() {
        for (FigurePreset preset : FigurePreset.values()) {
            var button = new ToggleButton(preset.getTitle());
            button.setId("export-preset-" + preset.getKeyword());
            Runnable updateSelection = () -> button.setSelected(
                    DecimalParser.tryParse(widthField.getText()).orElse(0) == preset.getWidthMillimetres());
            widthField.textProperty().subscribe(_ -> updateSelection.run());
            button.setOnAction(_ -> {
                showPage(preset.applyTo(FigureStyle.DEFAULT.withCaption(captionBox.getValue())));
                updateSelection.run();
            });
            presetButtons.getButtons().add(button);
        }
        SegmentedButton formatButtons =
                ControlFactory.createSegmentedButton(List.of(ExportFormat.values()), ExportFormat::name, format);
        formatButtons
                .getButtons()
                .forEach(button ->
                        button.setId("export-format-" + button.getText().toLowerCase(Locale.ROOT)));
        LayoutFactory.addRow(pane, "Format", formatButtons);
        addStyleRow("Preset", presetButtons);
        addStyleRow("Size", LayoutFactory.createRow(widthField, new Label("×"), heightField, new Label("mm")));
        addStyleRow("Resolution", LayoutFactory.createRow(dpiField, new Label("dots per inch")));
        addStyleRow("Font", LayoutFactory.createRow(fontBox, fontSizeField, new Label("pt")));
        addStyleRow("Title", titleField);
        addStyleRow("X axis", LayoutFactory.createRow(xAxisFields.label, xAxisFields.min, xAxisFields.max));
        addStyleRow("Y axis", LayoutFactory.createRow(yAxisFields.label, yAxisFields.min, yAxisFields.max));
        addStyleRow("Palette", paletteBox);
        addStyleRow("Legend", legendBox);
        addStyleRow("Caption", captionBox);
        addStyleRow("", lettersBox);
        dpiField.disableProperty().bind(format.map(value -> !value.isRaster()));
    }

    private void addStyleRow(String label, Region control) {
        LayoutFactory.addRow(pane, label, control).disableProperty().bind(format.isEqualTo(ExportFormat.CSV));
    }

    private void showStyle(FigureStyle style) {
        showPage(style);
        fontBox.setValue(style.fontFamily());
        titleField.setText(style.title());
        xAxisFields.showStyle(style.xAxis());
        yAxisFields.showStyle(style.yAxis());
        paletteBox.setValue(style.palette());
        legendBox.setValue(style.legend());
    }

    /// Shows the components of `style` that a preset determines.
    private void showPage(FigureStyle style) {
        widthField.setText(TextFormats.formatNumber(style.widthMillimetres()));
        heightField.setText(formatOptional(style.heightMillimetres()));
        dpiField.setText(String.valueOf(style.dpi()));
        fontSizeField.setText(TextFormats.formatNumber(style.fontSize()));
        lettersBox.setSelected(style.panelLetters());
        captionBox.setValue(style.caption());
    }

    private static AxisFields createAxisFields(String axisName) {
        return new AxisFields(
                axisName,
                createTextField(axisName + "-label", "Label of the " + axisName + "-axis", "Automatic label"),
                createNumberField(axisName + "-min", "Minimum of the " + axisName + "-axis", "Min"),
                createNumberField(axisName + "-max", "Maximum of the " + axisName + "-axis", "Max"));
    }

    private static TextField createTextField(String idSuffix, String accessibleText, String promptText) {
        var field = new TextField();
        field.setId("export-" + idSuffix);
        field.setAccessibleText(accessibleText);
        field.setPromptText(promptText);
        field.setPrefWidth(0);
        HBox.setHgrow(field, Priority.ALWAYS);
        return field;
    }

    private static TextField createNumberField(String idSuffix, String accessibleText, String promptText) {
        TextField field = createTextField(idSuffix, accessibleText, promptText);
        field.setMinWidth(NUMBER_FIELD_WIDTH);
        HBox.setHgrow(field, Priority.NEVER);
        return field;
    }

    private static <T extends KeywordEnum> ComboBox<T> createChoiceBox(String idSuffix, T[] options) {
        var comboBox = new ComboBox<>(FXCollections.observableArrayList(options));
        comboBox.setId("export-" + idSuffix);
        comboBox.setConverter(ControlFactory.createConverter(KeywordEnum::getTitle));
        comboBox.setMaxWidth(Double.MAX_VALUE);
        HBox.setHgrow(comboBox, Priority.ALWAYS);
        return comboBox;
    }

    private static String formatOptional(Optional<Double> value) {
        return value.map(TextFormats::formatNumber).orElse("");
    }

    private static Optional<Double> parseOptional(String fieldName, TextField field) {
        return Optional.of(field.getText())
                .filter(text -> !text.isBlank())
                .map(text -> DecimalParser.parse(fieldName, text));
    }
}
