package capacitylab.ui.shell;

import atlantafx.base.theme.PrimerDark;
import atlantafx.base.theme.PrimerLight;
import capacitylab.chart.FigureTheme;
import capacitylab.data.Condition;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.controls.PresentationMode;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.application.Application;
import javafx.application.ColorScheme;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.css.PseudoClass;
import javafx.geometry.Rectangle2D;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.image.Image;
import javafx.stage.Screen;
import javafx.stage.Stage;

/// Manages the window's size, theme, font scale and recently opened files. The size, theme and files are restored at
/// the next start.
final class WindowState {
    private static final double MIN_WIDTH = 980;
    private static final double MIN_HEIGHT = 600;

    final BooleanProperty darkMode = new SimpleBooleanProperty();
    final ObservableList<String> recentFiles = FXCollections.observableArrayList();
    final ObservableValue<FigureTheme> theme;
    private final Stage stage;
    private final AppDirectories home;
    private final PresentationMode presentation;
    private final WindowPreferences preferences;
    private Optional<Boolean> darkModeOverride;

    WindowState(Stage stage, AppDirectories home, PresentationMode presentation) {
        this.stage = stage;
        this.home = home;
        this.presentation = presentation;
        preferences = WindowPreferences.load(home);
        darkModeOverride = preferences.dark();
        recentFiles.setAll(preferences.recent());
        darkMode.set(darkModeOverride.orElseGet(() -> Platform.getPreferences().getColorScheme() == ColorScheme.DARK));
        darkMode.subscribe((_, isDark) -> darkModeOverride = Optional.of(isDark));
        theme = Bindings.createObjectBinding(
                () -> FigureTheme.getScreenTheme(darkMode.get(), presentation.enabled.get()),
                darkMode,
                presentation.enabled);
    }

    /// Creates the scene for `root` at the saved size, limited to the screen's size, and shows the stage.
    void showWindow(Parent root) {
        darkMode.subscribe(enabled -> Application.setUserAgentStylesheet(
                (enabled ? new PrimerDark() : new PrimerLight()).getUserAgentStylesheetBSS()));
        // The conditions' colours come from the figure theme, so that a swatch always matches its curve.
        theme.subscribe(currentTheme -> root.setStyle(Stream.of(Condition.values())
                .map(condition ->
                        "-color-%s: #%06x;".formatted(condition.getKeyword(), currentTheme.getConditionRgb(condition)))
                .collect(Collectors.joining())));
        presentation.enabled.subscribe(
                enabled -> root.pseudoClassStateChanged(PseudoClass.getPseudoClass("presenting"), enabled));
        Rectangle2D screenBounds = Screen.getPrimary().getVisualBounds();
        var scene = new Scene(
                root,
                Math.min(Math.max(MIN_WIDTH, preferences.width()), screenBounds.getWidth()),
                Math.min(Math.max(MIN_HEIGHT, preferences.height()), screenBounds.getHeight()));
        scene.getStylesheets().add("assets/workbench.css");
        stage.setTitle("Capacity Lab");
        stage.getIcons().setAll(new Image("assets/icon.png"));
        stage.setMinWidth(MIN_WIDTH);
        stage.setMinHeight(MIN_HEIGHT);
        stage.setScene(scene);
        stage.setMaximized(preferences.maximised());
        stage.show();
    }

    void addRecentFile(Path file) {
        String absolutePath = file.toAbsolutePath().normalize().toString();
        recentFiles.remove(absolutePath);
        recentFiles.addFirst(absolutePath);
    }

    /// Saves the window's state. A maximised window keeps its previously saved size.
    void savePreferences() {
        boolean isMaximised = stage.isMaximized();
        new WindowPreferences(
                        JsonFiles.FORMAT_VERSION,
                        isMaximised ? preferences.width() : stage.getScene().getWidth(),
                        isMaximised ? preferences.height() : stage.getScene().getHeight(),
                        isMaximised,
                        darkModeOverride,
                        recentFiles)
                .save(home);
    }
}
