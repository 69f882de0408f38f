package capacitylab.ui.shell;

import capacitylab.io.file.BundledResources;
import capacitylab.lesson.Lesson;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.Dialogs;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.PresentationMode;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.FilePicker;
import capacitylab.ui.state.NotificationModel;
import java.nio.file.Path;
import javafx.beans.property.BooleanProperty;
import javafx.scene.control.CheckMenuItem;
import javafx.scene.control.Menu;
import javafx.scene.control.MenuBar;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.input.KeyCombination;
import javafx.scene.layout.Region;
import javafx.stage.Window;

/// Creates the menu bar, which also defines the window's keyboard shortcuts.
final class MainMenuBar {
    private MainMenuBar() {}

    static MenuBar createMenuBar(
            MainWindow mainWindow,
            Window owner,
            AppDirectories home,
            FilePicker picker,
            NotificationModel notifications,
            PresentationMode presentation,
            WindowState windowState) {
        var recentMenu = new Menu("Open recent");
        Runnable updateRecentMenu = () -> {
            recentMenu
                    .getItems()
                    .setAll(windowState.recentFiles.stream()
                            .map(path -> ControlFactory.createMenuItem(path, () -> mainWindow.openFiles(Path.of(path))))
                            .toList());
            recentMenu.setDisable(windowState.recentFiles.isEmpty());
        };
        windowState.recentFiles.subscribe(updateRecentMenu);
        updateRecentMenu.run();
        var fileMenu = new Menu(
                "_File",
                null,
                setShortcut(
                        ControlFactory.createMenuItem(
                                "Open…",
                                () -> mainWindow.openFiles(
                                        picker.chooseFiles(
                                                "Open a figure, an experiment, a network, a lesson, participants' files or RDMs"))),
                        "Shortcut+O"),
                setShortcut(
                        ControlFactory.createMenuItem(
                                "Open directory…",
                                () -> picker.chooseDirectory("Open the directory of a study, a class or some images")
                                        .ifPresent(mainWindow::openFiles)),
                        "Shortcut+Shift+O"),
                recentMenu,
                new SeparatorMenuItem(),
                ControlFactory.createMenuItem(
                        "About",
                        () -> Dialogs.showInformation(
                                owner,
                                "Capacity Lab " + BundledResources.readVersion(),
                                "After Tsvetkov et al. (2023) and Mehrer et al. (2017). Licensed under Apache-2.0.\n\nYour data and runs are kept in "
                                        + home.root())),
                setShortcut(ControlFactory.createMenuItem("Quit", () -> owner.hide()), "Shortcut+Q"));

        var viewMenu = new Menu("_View");
        for (ViewId viewId : ViewId.values()) {
            viewMenu.getItems()
                    .add(setShortcut(
                            ControlFactory.createMenuItem(
                                    LabelFactory.formatEnumName(viewId), () -> mainWindow.showView(viewId)),
                            "Shortcut+" + (viewMenu.getItems().size() + 1)));
        }
        viewMenu.getItems()
                .addAll(
                        new SeparatorMenuItem(),
                        setShortcut(createCheckItem("Dark", windowState.darkMode), "Shortcut+Shift+D"),
                        setShortcut(createCheckItem("Presentation", presentation.enabled), "F9"),
                        setShortcut(
                                ControlFactory.createMenuItem(
                                        "Reset the step, or the Bench", mainWindow::resetStepOrBench),
                                "F5"));

        var lessonsMenu = new Menu(
                "_Lessons",
                null,
                new SeparatorMenuItem(),
                ControlFactory.createMenuItem(
                        "From a file…",
                        () -> picker.chooseFile("Choose a lesson").ifPresent(mainWindow::openFiles)));
        new BackgroundExecutor(notifications::showError)
                .runAsync(
                        () -> Lesson.PRESETS.presetNames().stream()
                                .map(Lesson.PRESETS::load)
                                .toList(),
                        lessons -> lessonsMenu
                                .getItems()
                                .addAll(
                                        0,
                                        lessons.stream()
                                                .map(lesson -> ControlFactory.createMenuItem(
                                                        lesson.title(), () -> mainWindow.startLesson(lesson)))
                                                .toList()));
        var menuBar = new MenuBar(fileMenu, viewMenu, lessonsMenu);
        menuBar.setMinWidth(Region.USE_PREF_SIZE);
        return menuBar;
    }

    private static MenuItem createCheckItem(String text, BooleanProperty property) {
        var item = new CheckMenuItem(text);
        item.selectedProperty().bindBidirectional(property);
        return item;
    }

    private static MenuItem setShortcut(MenuItem item, String shortcut) {
        item.setAccelerator(KeyCombination.valueOf(shortcut));
        return item;
    }
}
