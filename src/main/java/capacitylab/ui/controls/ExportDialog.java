package capacitylab.ui.controls;

import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureLayout;
import capacitylab.chart.FigureStyle;
import capacitylab.chart.PageSize;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.ui.state.BackgroundExecutor;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.application.Platform;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.geometry.Insets;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.ButtonType;
import javafx.scene.control.Dialog;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.image.Image;
import javafx.scene.image.ImageView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import javafx.stage.Screen;
import javafx.stage.Window;

/// Prompts for the format and style of a figure, and previews it at its printed size.
final class ExportDialog extends Dialog<ButtonType> {
    private static final double CONTENT_WIDTH = 1170;
    private static final double CONTENT_HEIGHT = 540;
    private static final double FORM_WIDTH = 410;
    private static final double MAX_PREVIEW_PIXELS = 12e6;

    /// The user's choice.
    ///
    /// @param copiesToClipboard whether the figure goes to the clipboard instead of a file
    record Request(Figure figure, ExportFormat format, FigureStyle style, boolean copiesToClipboard) {}

    private record Preview(Image image, PageSize pageSize) {}

    private final ButtonType saveButtonType = new ButtonType("Save…", ButtonBar.ButtonData.OK_DONE);
    private final ButtonType copyButtonType = new ButtonType("Copy image", ButtonBar.ButtonData.OTHER);
    private final ImageView previewView = new ImageView();
    private final Label statusLabel = LabelFactory.createLabel("", "hint");
    private final BooleanProperty isInvalid = new SimpleBooleanProperty();
    private final BooleanProperty usesVariant = new SimpleBooleanProperty();
    private final BackgroundExecutor renderExecutor = BackgroundExecutor.createSerial(this::showError);
    private final Figure defaultFigure;
    private final Optional<ExportController.Variant> variant;
    private final ExportStyleForm form;

    /// Creates the dialog without showing it.
    ///
    /// @param onAccept receives the user's choice after the dialog has closed, unless it was cancelled
    ExportDialog(
            Window owner,
            Figure defaultFigure,
            Optional<ExportController.Variant> variant,
            ExportFormat initialFormat,
            FigureStyle initialStyle,
            Consumer<Request> onAccept) {
        this.defaultFigure = defaultFigure;
        this.variant = variant;
        form = new ExportStyleForm(initialFormat, initialStyle, this::updatePreview);
        variant.ifPresent(offeredVariant -> LayoutFactory.addRow(
                        form.pane,
                        "",
                        ControlFactory.createCheckBox("export-variant", offeredVariant.label(), usesVariant))
                .setWrapText(true));
        usesVariant.subscribe((_, _) -> updatePreview());
        initOwner(owner);
        setTitle("Export figure");
        setResizable(true);
        // The theme limits a dialog to 600 pixels.
        getDialogPane().setStyle("-fx-max-width: infinity");
        getDialogPane().setContent(createContent());
        getDialogPane().getButtonTypes().addAll(copyButtonType, saveButtonType, ButtonType.CANCEL);
        getDialogPane().lookupButton(saveButtonType).setId("export-save");
        getDialogPane().lookupButton(saveButtonType).disableProperty().bind(isInvalid);
        getDialogPane().lookupButton(copyButtonType).setId("export-copy");
        getDialogPane().lookupButton(copyButtonType).disableProperty().bind(isInvalid);
        setOnHidden(_ -> {
            if (saveButtonType.equals(getResult()) || copyButtonType.equals(getResult())) {
                var request = new Request(
                        getFigure(), form.format.get(), form.parseStyle(), copyButtonType.equals(getResult()));
                Platform.runLater(() -> onAccept.accept(request));
            }
        });
        updatePreview();
    }

    private Region createContent() {
        previewView.setId("export-preview");
        previewView.setAccessibleText("A preview of the figure at its printed size");
        previewView.setPreserveRatio(true);
        var backdrop = new StackPane(previewView);
        backdrop.setPadding(new Insets(12));
        backdrop.setStyle("-fx-background-color: -color-neutral-muted");
        var previewPane = new ScrollPane(backdrop);
        previewPane.setFitToWidth(true);
        previewPane.setFitToHeight(true);
        previewPane.setPrefSize(0, 0);
        VBox.setVgrow(previewPane, Priority.ALWAYS);
        statusLabel.setId("export-status");
        isInvalid.subscribe(invalid -> statusLabel.getStyleClass().setAll("label", invalid ? "problem" : "hint"));
        statusLabel.setMinHeight(Region.USE_PREF_SIZE);
        var previewColumn = new VBox(6, previewPane, statusLabel);
        previewColumn.setPrefWidth(0);
        HBox.setHgrow(previewColumn, Priority.ALWAYS);
        ScrollPane formPane = LayoutFactory.createScrollPane(form.pane);
        formPane.setMinWidth(FORM_WIDTH);
        formPane.setPrefWidth(FORM_WIDTH);
        var content = new HBox(12, formPane, previewColumn);
        content.setPrefSize(
                Math.min(
                        CONTENT_WIDTH,
                        0.92 * Screen.getPrimary().getVisualBounds().getWidth()),
                CONTENT_HEIGHT);
        return content;
    }

    private Figure getFigure() {
        return variant.filter(_ -> usesVariant.get())
                .map(ExportController.Variant::figure)
                .orElse(defaultFigure);
    }

    private void updatePreview() {
        FigureStyle style;
        try {
            style = form.parseStyle();
        } catch (UserFacingException e) {
            // This supersedes a preview in progress, whose status would replace the error.
            renderExecutor.runLatest(() -> e, this::showError);
            showError(e);
            return;
        }
        isInvalid.set(false);
        Figure figure = getFigure();
        ExportFormat format = form.format.get();
        Screen screen = Screen.getPrimary();
        // Some displays report no resolution, or an implausible one.
        double screenDpi = screen.getDpi() < 60 ? 96 : screen.getDpi();
        renderExecutor.runLatest(
                () -> renderPreview(figure, format, style, screenDpi * screen.getOutputScaleX()), preview -> {
                    previewView.setImage(preview.image);
                    previewView.setOpacity(1);
                    previewView.setFitWidth(style.widthMillimetres() / PageSize.MILLIMETRES_PER_INCH * screenDpi);
                    statusLabel.setText(describeOutput(format, style, preview.pageSize));
                });
    }

    private void showError(Throwable error) {
        statusLabel.setText(UserFacingException.describeError(error));
        previewView.setOpacity(0.3);
        isInvalid.set(true);
    }

    private static Preview renderPreview(Figure figure, ExportFormat format, FigureStyle style, double dpi) {
        var layout = new FigureLayout(figure, format == ExportFormat.CSV ? FigureStyle.DEFAULT : style);
        PageSize pageSize = layout.getPageSize();
        if (format.isRaster()) {
            pageSize.requireRenderable();
        }
        double maxDpi = PageSize.MILLIMETRES_PER_INCH
                * Math.sqrt(MAX_PREVIEW_PIXELS / (pageSize.widthMillimetres() * pageSize.heightMillimetres()));
        return new Preview(
                FxImageConverter.toFxImage(
                        layout.resizePage(pageSize.heightMillimetres(), (int) Math.round(Math.min(dpi, maxDpi)))
                                .renderImage()),
                pageSize);
    }

    private static String describeOutput(ExportFormat format, FigureStyle style, PageSize pageSize) {
        String size = "Shown at its printed size of %s × %s mm"
                .formatted(
                        TextFormats.formatNumber(pageSize.widthMillimetres()),
                        TextFormats.formatNumber(pageSize.heightMillimetres()));
        String warning = style.fontSize() < FigureStyle.MIN_LEGIBLE_POINTS
                ? " Most journals require text of 7 points or more."
                : "";
        return switch (format) {
            case PNG, TIFF ->
                size + " (" + pageSize.getWidthPixels() + " × " + pageSize.getHeightPixels() + " pixels)." + warning;
            case PDF -> size + ". The PDF has vector graphics and embedded fonts." + warning;
            case SVG -> size + ". The SVG has vector graphics and text that can be edited." + warning;
            case CSV -> "The CSV file holds the numbers that the figure shows.";
        };
    }
}
