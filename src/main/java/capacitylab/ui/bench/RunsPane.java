package capacitylab.ui.bench;

import atlantafx.base.theme.Tweaks;
import capacitylab.analysis.results.ResultTables;
import capacitylab.data.Condition;
import capacitylab.engine.BatchMetrics;
import capacitylab.format.TextFormats;
import capacitylab.network.NetworkLabels;
import capacitylab.run.RunResult;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.Dialogs;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import capacitylab.ui.controls.TableViewFactory;
import capacitylab.ui.state.HistoryModel;
import capacitylab.ui.state.RunGroup;
import capacitylab.ui.state.RunRow;
import capacitylab.ui.state.Trash;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import javafx.application.Platform;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.TableCell;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableRow;
import javafx.scene.control.TableView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;

/// Lists every run with its settings and results. Selecting a run also selects its group.
final class RunsPane extends VBox {
    private final TableView<RunRow> table;
    private final ObservableValue<Set<Setting<?>>> varyingSettings;

    RunsPane(BenchModel model, ExportController exporter) {
        HistoryModel history = model.history;
        varyingSettings = Bindings.createObjectBinding(
                () -> RunGrouping.findVaryingSettings(
                        history.rows.stream().map(row -> row.settings).toList()),
                history.rows);
        table = TableViewFactory.createTable("runs", "Runs", history.rows);
        table.getStyleClass().add(Tweaks.EDGE_TO_EDGE);
        table.setPlaceholder(LabelFactory.createLabel("Runs are listed here, and kept when the window closes", "hint"));
        ControlFactory.bindSelection(table.getSelectionModel(), history.selectedRun);
        varyingSettings.subscribe((_, _) -> table.refresh());
        history.rows.subscribe(() -> Platform.runLater(
                () -> table.scrollTo(Math.max(0, table.getSelectionModel().getSelectedIndex()))));
        VBox.setVgrow(table, Priority.ALWAYS);
        addColumns();
        table.setRowFactory(_ -> {
            var row = new TableRow<RunRow>();
            return LabelFactory.installTooltip(
                    row, () -> row.isEmpty() ? "" : row.getItem().describeSettings());
        });

        CheckBox showOthersCheckBox =
                ControlFactory.createCheckBox("show-others", "Show other runs", history.showOthers);
        Button reuseButton = ControlFactory.createButton(
                "reuse", "Use settings", () -> history.selectedGroup.getValue().ifPresent(model::loadSettingsFrom));
        Button deleteButton = ControlFactory.createButton(
                "delete",
                "Delete…",
                () -> history.selectedGroup.getValue().ifPresent(runGroup -> confirmDelete(history, runGroup)));
        Button undoButton = ControlFactory.createButton("undo-delete", "Undo", history::undoDelete);
        LabelFactory.setHelpText(undoButton, "Restores the runs that were deleted last");
        undoButton.disableProperty().bind(history.trashModel.emptyProperty().or(model.training.busy));
        Button exportButton = ControlFactory.createButton("export-runs", "Export…", () -> {
            List<RunResult> results = history.getAllResults();
            exporter.export("results", () -> ResultTables.buildRunTable(results));
        });
        BooleanBinding hasNoRuns = Bindings.isEmpty(history.rows);
        reuseButton
                .disableProperty()
                .bind(table.getSelectionModel().selectedItemProperty().isNull().or(model.training.busy));
        deleteButton.disableProperty().bind(reuseButton.disableProperty());
        exportButton.disableProperty().bind(hasNoRuns);
        HBox toolbar = LayoutFactory.createJustifiedRow(
                LabelFactory.createLabel("Runs", "heading"),
                showOthersCheckBox,
                reuseButton,
                deleteButton,
                undoButton,
                exportButton);
        toolbar.getStyleClass().addAll("tools", "compact");
        getChildren().addAll(toolbar, table);
    }

    private void addColumns() {
        TableViewFactory.addObservableColumn(table, "#", 34, RunRow::numberTextProperty);
        addColumn("Condition", 106, row -> row.settings.getCondition().getTitle())
                .setCellFactory(_ -> new TableCell<>() {
                    @Override
                    protected void updateItem(@Nullable String text, boolean empty) {
                        super.updateItem(text, empty);
                        setText(text);
                        setGraphic(empty || text == null ? null : ThumbnailRow.createSwatch(Condition.parse(text)));
                    }
                });
        addColumn(
                "σ",
                66,
                row -> row.result
                                .get()
                                .filter(run -> !run.record().hasConstantNoise())
                                .map(_ -> "varied")
                                .orElse(TextFormats.formatNumber(row.settings.getSigma()))
                        + (row.settings.getNetwork().hasLayerNoise() ? " + own" : ""));
        addColumn("Settings", 134, this::formatSettings);
        addColumn(
                "Data",
                92,
                row -> row.result.get().map(run -> run.record().data().name()).orElse(""));
        addColumn("Training", 62, row -> formatAccuracy(row, RunResult::computeTrainingMetrics))
                .getStyleClass()
                .add(Tweaks.ALIGN_RIGHT);
        addColumn("Test", 52, row -> formatAccuracy(row, RunResult::findTestMetrics))
                .getStyleClass()
                .add(Tweaks.ALIGN_RIGHT);
        addColumn(
                "Progress",
                116,
                row -> row.result.get().map(RunsPane::formatProgress).orElse(row.damaged ? "damaged" : "waiting"));
    }

    private TableColumn<RunRow, String> addColumn(String title, double width, Function<RunRow, String> formatter) {
        return TableViewFactory.addObservableColumn(
                table, title, width, row -> row.result.map(_ -> formatter.apply(row)));
    }

    /// Returns the options that distinguish the run from others in the table, followed by its network. The column
    /// truncates the text, so the options that all runs share are left to the chart's caption.
    private String formatSettings(RunRow row) {
        String optionsText = RunRow.describeOptions(row.settings, varyingSettings.getValue());
        return (optionsText.isEmpty() ? "" : optionsText + ", ") + formatNetwork(row);
    }

    private static String formatNetwork(RunRow row) {
        RunSettings settings = row.settings;
        String bottleneckText = settings.getBottleneck().isEnabled()
                ? " " + settings.getBottleneck() + "/" + settings.getNetwork().getFullWidth()
                : "";
        String constraints = settings.findPretrainedStart()
                        .map(initialisation -> initialisation.getKeyword() + ", ")
                        .orElse("")
                + settings.getActivation().getTitle()
                + bottleneckText;
        // The hash precedes the name, because all edits of one preset have the same name and the column
        // truncates the text.
        return RunRow.isPreset(settings.getNetwork())
                ? constraints + ", " + settings.getNetwork().name()
                : constraints + ", " + NetworkLabels.computeArchitectureHash(settings.getNetwork()) + ", "
                        + settings.getNetwork().name();
    }

    private static String formatAccuracy(RunRow row, Function<RunResult, Optional<BatchMetrics>> metricsGetter) {
        return row.result
                .get()
                .flatMap(metricsGetter)
                .map(metrics -> TextFormats.formatPercent(metrics.getAccuracy()))
                .orElse("–");
    }

    private static String formatProgress(RunResult run) {
        String epochsText =
                (int) run.getCompletedEpochs() + "/" + run.getSettings().getEpochs();
        return switch (run.record().status()) {
            case RUNNING -> "epoch " + epochsText + ", " + TextFormats.formatDuration(run.getElapsedSeconds());
            case FINISHED -> "finished in " + TextFormats.formatDuration(run.getElapsedSeconds());
            case STOPPED, INTERRUPTED, FAILED -> run.record().status().getKeyword() + " at " + epochsText;
            case DIVERGED -> "diverged";
        };
    }

    private void confirmDelete(HistoryModel history, RunGroup runGroup) {
        Dialogs.confirmDelete(
                this,
                "Delete the runs numbered " + runGroup.number().get() + "?",
                Trash.RETENTION_NOTE,
                () -> history.deleteRunGroup(runGroup));
    }
}
