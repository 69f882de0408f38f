package capacitylab.ui.controls;

import capacitylab.chart.AxisStyle;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.FigurePreset;
import capacitylab.chart.FigureStyle;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.state.BackgroundExecutor;
import java.nio.file.Path;

/// The export dialog's last choices, stored in `export.json`. The file contains none of the user's work, so read and
/// write errors are ignored. Use it on the JavaFX thread; it reads and writes in the background.
public final class ExportPreferences {
    record Choices(int format, ExportFormat fileFormat, FigureStyle style) {
        Choices {
            JsonFiles.requireField("fileFormat", fileFormat);
            JsonFiles.requireField("style", style);
        }
    }

    private final BackgroundExecutor fileExecutor = BackgroundExecutor.createSerial(_ -> {});
    private final Path file;
    private Choices choices = new Choices(
            JsonFiles.FORMAT_VERSION, ExportFormat.PNG, FigurePreset.DOUBLE_COLUMN.applyTo(FigureStyle.DEFAULT));

    public ExportPreferences(AppDirectories home) {
        file = home.root().resolve("export.json");
        fileExecutor.runAsync(() -> JsonFiles.read(file, Choices.class), storedChoices -> choices = storedChoices);
    }

    Choices getChoices() {
        return choices;
    }

    /// Remembers the choices, except the title and the axes, which would mislabel the next figure.
    void saveChoices(ExportFormat fileFormat, FigureStyle style) {
        var newChoices = new Choices(
                JsonFiles.FORMAT_VERSION,
                fileFormat,
                style.withTitle("").withAxes(AxisStyle.AUTOMATIC, AxisStyle.AUTOMATIC));
        choices = newChoices;
        fileExecutor.runAsync(
                () -> {
                    JsonFiles.write(file, newChoices);
                    return file;
                },
                _ -> {});
    }
}
