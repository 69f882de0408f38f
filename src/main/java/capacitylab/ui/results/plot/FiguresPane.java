package capacitylab.ui.results.plot;

import atlantafx.base.theme.Styles;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunTable;
import capacitylab.chart.Figure;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.format.TextFormats;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.FigureView;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.state.BackgroundExecutor;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;

/// Lists the saved figures and the selected one's panels, beside a preview of that figure.
final class FiguresPane extends BorderPane {
    private final FigureLibraryModel library;
    private final ObjectProperty<Outcome<Figure>> preview = new SimpleObjectProperty<>(Outcome.ofMessage(""));
    private final Consumer<SavedPlot> onShowPlot;

    /// @param allRows the runs among which a figure's runs are looked up
    /// @param onShowPlot shows a panel in the plot pane
    /// @param onOpenDirectory adds the runs of a directory to `allRows`
    FiguresPane(
            FigureLibraryModel library,
            ObservableValue<List<RunTable.Row>> allRows,
            ExportController exporter,
            Consumer<SavedPlot> onShowPlot,
            Consumer<Path> onOpenDirectory) {
        this.library = library;
        this.onShowPlot = onShowPlot;
        var panelList = new VBox(10);
        library.state
                .map(FigureLibraryModel.State::listPlots)
                .subscribe(plots -> panelList
                        .getChildren()
                        .setAll(IntStream.range(0, plots.size())
                                .mapToObj(index -> createPanelEntry(plots, index))
                                .toList()));
        setLeft(ExplorerLayout.createSidebar(createFigureForm(), panelList));

        Button exportButton =
                ControlFactory.createButton("figure-export", "_Export…", () -> exportFigure(exporter), Styles.ACCENT);
        exportButton
                .disableProperty()
                .bind(preview.map(outcome -> outcome.value().isEmpty()));
        Button deleteButton = ControlFactory.createButton("figure-delete", "_Delete figure", library::deleteFigure);
        deleteButton
                .disableProperty()
                .bind(library.state.map(state -> state.selectedName().isEmpty()));
        Button undoButton = ControlFactory.createButton("figure-undo", "Undo", library::undoChange);
        undoButton.textProperty().bind(library.state.map(state -> ("Undo " + state.undoDescription()).strip()));
        undoButton
                .disableProperty()
                .bind(library.state.map(state -> state.undoDescription().isEmpty()));
        Button openButton = ControlFactory.createButton(
                "figure-open-runs",
                "Open a directory of runs…",
                () -> exporter.picker()
                        .chooseDirectory("Open the figure's runs")
                        .ifPresent(onOpenDirectory));
        LayoutFactory.bindVisibility(
                openButton, library.state.map(state -> state.figure().value().isPresent()));
        VBox messageBox = ExplorerLayout.createMessageBox("figure-message", preview.map(Outcome::message));
        messageBox.getChildren().add(openButton);
        var previewPane = new BorderPane(
                new StackPane(new FigureView(preview.map(Outcome::value), exporter.notifications()), messageBox));
        previewPane.setTop(ExplorerLayout.createToolbar(undoButton, deleteButton, exportButton));
        setCenter(previewPane);
        bindPreview(allRows, BackgroundExecutor.createSerial(exporter.notifications()::showError));
    }

    /// Recomputes the preview while this pane is showing. It is cleared first if the figure has changed, so that an
    /// outdated one cannot be exported.
    private void bindPreview(ObservableValue<List<RunTable.Row>> allRows, BackgroundExecutor executor) {
        ObservableValue<Boolean> showing = LayoutFactory.showingProperty(this);
        ObservableValue<Outcome<SavedFigure>> savedFigure = library.state.map(FigureLibraryModel.State::figure);
        savedFigure.subscribe((_, _) -> preview.set(Outcome.ofMessage("")));
        Stream.<ObservableValue<?>>of(showing, savedFigure, allRows)
                .forEach(input -> input.subscribe((_, _) -> {
                    Outcome<SavedFigure> current = savedFigure.getValue();
                    List<RunTable.Row> rows = allRows.getValue();
                    if (showing.getValue()) {
                        executor.runLatest(
                                () -> current.computeNext(figure -> figure.createFigure(rows)), preview::set);
                    }
                }));
    }

    private GridPane createFigureForm() {
        ObservableValue<Optional<String>> selectedName = library.state.map(FigureLibraryModel.State::selectedName);
        MenuButton figureMenu =
                ColumnMenus.createMenu("figure-choice", selectedName.map(name -> name.orElse("New figure")));
        library.state
                .map(FigureLibraryModel.State::names)
                .subscribe(names -> figureMenu
                        .getItems()
                        .setAll(Stream.concat(
                                        Stream.of(Optional.<String>empty()),
                                        names.stream().map(Optional::of))
                                .map(name -> ControlFactory.createMenuItem(
                                        name.orElse("New figure"), () -> library.selectFigure(name)))
                                .toList()));
        var nameField = new TextField();
        nameField.setId("figure-name");
        nameField.setPrefWidth(0);
        nameField.disableProperty().bind(selectedName.map(Optional::isEmpty));
        selectedName.subscribe(name -> nameField.setText(name.orElse("")));
        Runnable commitName = () -> {
            String newName = nameField.getText().strip();
            // The field shows the old name until the file has been renamed, which may fail.
            selectedName.getValue().filter(name -> !name.equals(newName)).ifPresent(name -> {
                nameField.setText(name);
                library.renameFigure(newName);
            });
        };
        nameField.setOnAction(_ -> commitName.run());
        nameField.focusedProperty().subscribe((_, _) -> commitName.run());
        GridPane form = LayoutFactory.createForm();
        LayoutFactory.addRow(form, "Figure", figureMenu);
        LayoutFactory.addRow(form, "Name", nameField, "The figure is saved under this name after every change.");
        return form;
    }

    private Node createPanelEntry(List<SavedPlot> plots, int index) {
        SavedPlot plot = plots.get(index);
        String letter = FigureLibraryModel.formatPanelLetter(index);
        Button upButton =
                ControlFactory.createButton("figure-up-" + letter, "Up", () -> library.swapPlots(index, index - 1));
        upButton.setDisable(index == 0);
        Button downButton =
                ControlFactory.createButton("figure-down-" + letter, "Down", () -> library.swapPlots(index, index + 1));
        downButton.setDisable(index == plots.size() - 1);
        var entry = new VBox(
                4,
                LabelFactory.createLabel("Panel " + letter, "heading"),
                LabelFactory.createParagraph(describePlot(plot)),
                LayoutFactory.createRow(
                        upButton,
                        downButton,
                        ControlFactory.createButton(
                                "figure-show-" + letter, "Show in Plot", () -> onShowPlot.accept(plot)),
                        ControlFactory.createButton(
                                "figure-remove-" + letter, "Remove", () -> library.removePlot(index))));
        entry.getStyleClass().addAll("footer", "figure-panel");
        return entry;
    }

    private static String describePlot(SavedPlot plot) {
        PlotQuery query = plot.specification().query();
        return ColumnMenus.joinLabels(query.y())
                + query.x().map(column -> " against " + column.getLabel()).orElse("")
                + query.heatMapRows().map(column -> " and " + column.getLabel()).orElse("")
                + ", " + TextFormats.formatQuantity(plot.runs().size(), "run");
    }

    private void exportFigure(ExportController exporter) {
        FigureLibraryModel.State state = library.state.get();
        preview.get()
                .value()
                .ifPresent(figure -> exporter.export(
                        state.selectedName().orElseThrow(),
                        figure,
                        state.figure().value().map(SavedFigure::style),
                        library::saveStyle));
    }
}
