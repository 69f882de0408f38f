package capacitylab.ui.controls;

import capacitylab.chart.CaptionMode;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureLayout;
import capacitylab.chart.FigureStyle;
import capacitylab.error.UserFacingException;
import capacitylab.io.csv.ExportTable;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.NotificationModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.scene.input.Clipboard;
import javafx.scene.input.DataFormat;
import javafx.stage.Window;
import org.apache.commons.io.FilenameUtils;

/// Prompts for the format and path of a figure or a table, and saves it in the background.
public record ExportController(
        Window owner, FilePicker picker, NotificationModel notifications, ExportPreferences preferences) {
    /// Another version of a figure, which the dialog offers with a check box that has this `label`.
    public record Variant(String label, Figure figure) {}

    /// Shows the export dialog for `figure`.
    ///
    /// @param baseName the suggested file name, without its extension
    public void export(String baseName, Figure figure) {
        export(baseName, figure, Optional.empty());
    }

    /// Shows the export dialog for `figure`, with a check box that exports `variant` instead, if it is present.
    public void export(String baseName, Figure figure, Optional<Variant> variant) {
        showDialog(baseName, figure, variant, Optional.empty(), _ -> {});
    }

    /// Shows the export dialog for `figure`.
    ///
    /// @param initialStyle empty to start from the style of the previous export
    /// @param onExported receives the selected style on the JavaFX thread, unless the user cancels the dialog
    public void export(
            String baseName, Figure figure, Optional<FigureStyle> initialStyle, Consumer<FigureStyle> onExported) {
        showDialog(baseName, figure, Optional.empty(), initialStyle, onExported);
    }

    /// Prompts for a path, and writes `table` to it as CSV.
    public void export(String baseName, Supplier<ExportTable> table) {
        saveFile(
                baseName, ExportFormat.CSV.getKeyword(), "", file -> table.get().writeCsv(file));
    }

    /// Prompts for a path, and calls `writer` with it in the background.
    ///
    /// @param messageSuffix appended to the notification that the file was saved
    public void saveFile(String baseName, String extension, String messageSuffix, Consumer<Path> writer) {
        chooseSaveFile(
                baseName,
                extension,
                file -> new BackgroundExecutor(notifications::showError)
                        .runAsync(
                                () -> {
                                    writer.accept(file);
                                    return file;
                                },
                                _ -> notifications.showMessage("Saved " + file + messageSuffix)));
    }

    /// Prompts for a path, and passes it to `action` on the JavaFX thread, with `extension` appended if it is missing.
    public void chooseSaveFile(String baseName, String extension, Consumer<Path> action) {
        picker.chooseSaveFile(baseName + "." + extension)
                .ifPresent(selectedPath -> new BackgroundExecutor(notifications::showError)
                        .runAsync(() -> ensureExtension(selectedPath, extension), action));
    }

    private void showDialog(
            String baseName,
            Figure figure,
            Optional<Variant> variant,
            Optional<FigureStyle> initialStyle,
            Consumer<FigureStyle> onExported) {
        ExportPreferences.Choices choices = preferences.getChoices();
        new ExportDialog(
                        owner, figure, variant, choices.fileFormat(), initialStyle.orElse(choices.style()), request -> {
                            preferences.saveChoices(request.format(), request.style());
                            onExported.accept(request.style());
                            if (request.copiesToClipboard()) {
                                copyImage(request.figure(), request.style());
                            } else {
                                saveFigure(baseName, request);
                            }
                        })
                .show();
    }

    private void saveFigure(String baseName, ExportDialog.Request request) {
        boolean writesCaption =
                request.style().caption() == CaptionMode.TEXT_FILE && request.format() != ExportFormat.CSV;
        saveFile(
                baseName,
                request.format().getKeyword(),
                writesCaption ? ", and its caption beside it" : "",
                file -> request.format().saveFigure(request.figure(), request.style(), file));
    }

    private void copyImage(Figure figure, FigureStyle style) {
        new BackgroundExecutor(notifications::showError)
                .runAsync(() -> FxImageConverter.toFxImage(new FigureLayout(figure, style).renderImage()), image -> {
                    Clipboard.getSystemClipboard().setContent(Map.of(DataFormat.IMAGE, image));
                    notifications.showMessage("Copied the figure to the clipboard");
                });
    }

    /// Returns `selectedPath`, with `extension` appended if it is missing.
    ///
    /// @throws UserFacingException if the extended path exists, because the file dialog confirmed overwriting only
    ///     the name that was typed
    private static Path ensureExtension(Path selectedPath, String extension) {
        String typedExtension = FilenameUtils.getExtension(selectedPath.toString());
        if (typedExtension.equalsIgnoreCase(extension)
                || (extension.equals("tiff") && typedExtension.equalsIgnoreCase("tif"))) {
            return selectedPath;
        }
        Path file = selectedPath.resolveSibling(selectedPath.getFileName() + "." + extension);
        if (Files.exists(file)) {
            throw new UserFacingException(file + " already exists. To replace it, enter its name with the extension");
        }
        return file;
    }
}
