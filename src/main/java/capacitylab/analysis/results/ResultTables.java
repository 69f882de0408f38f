package capacitylab.analysis.results;

import capacitylab.engine.BatchMetrics;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.NetworkLabels;
import capacitylab.run.MetricsRecord;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunProvenance;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.run.WeightsIdentity;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the tables of `results.csv` and `curves.csv`.
public final class ResultTables {
    private record Column(String name, Function<RunResult, Object> value) {}

    /// `sigma` is empty for a run whose σ was changed during training, so that grouping by σ cannot mix it with
    /// other runs.
    private static final List<Column> SETTING_COLUMNS = List.of(
            new Column("run", run -> run.record().computeId()),
            new Column("data", run -> run.record().data().name()),
            createColumn(Settings.NETWORK),
            createColumn(Settings.CONDITION),
            new Column(
                    Settings.SIGMA.getColumnName(),
                    run -> run.record().hasConstantNoise() ? run.getSettings().getSigma() : ""),
            createColumn(Settings.ACTIVATION),
            createColumn(Settings.BOTTLENECK),
            createColumn(Settings.SEED),
            createColumn(Settings.SHUFFLED_SHARE),
            createColumn(Settings.START),
            new Column("status", run -> run.record().status().getKeyword()));

    /// These columns come last, because scripts may rely on the positions of the others.
    private static final List<String> ARCHITECTURE_COLUMNS = List.of("architecture", "parameters", "layer_overrides");

    private static final List<Column> OUTCOME_COLUMNS = List.of(
            new Column(
                    "train_accuracy",
                    run -> toCellIfFinished(run, run.computeTrainingMetrics().map(BatchMetrics::getAccuracy))),
            new Column(
                    "test_accuracy",
                    run -> toCellIfFinished(run, run.findTestMetrics().map(BatchMetrics::getAccuracy))),
            new Column(
                    "train_loss",
                    run -> toCellIfFinished(run, run.computeTrainingMetrics().map(BatchMetrics::getMeanLoss))),
            new Column(
                    "test_loss",
                    run -> toCellIfFinished(run, run.findTestMetrics().map(BatchMetrics::getMeanLoss))),
            createColumn(Settings.IMAGES_PER_CLASS),
            createColumn(Settings.BATCH),
            createColumn(Settings.EPOCHS),
            createColumn(Settings.LEARNING_RATE),
            createColumn(Settings.DECAY),
            createColumn(Settings.DECAY_EVERY),
            createColumn(Settings.MOMENTUM),
            new Column("pretrained", run -> toCell(run.record().pretrained().map(WeightsIdentity::name))),
            new Column("noise_changes", ResultTables::formatNoiseChanges),
            new Column("engine", run -> formatProvenance(run, RunProvenance::engine)),
            new Column(
                    Settings.PRECISION.getColumnName(),
                    run -> formatProvenance(
                            run, provenance -> provenance.precision().getKeyword())),
            new Column("failure", run -> toCell(run.record().outcome().flatMap(RunOutcome::failure))),
            new Column("seconds", run -> Math.round(10 * run.getElapsedSeconds()) / 10.0),
            createColumn(Settings.INVERSE_TIME_DECAY));

    /// The columns of the settings that have no fixed position. They come last, so that a new setting moves no
    /// column.
    private static final List<Column> OTHER_SETTING_COLUMNS = Settings.RUN_SETTINGS.stream()
            .map(ResultTables::createColumn)
            .filter(column ->
                    !listNames(concatLists(SETTING_COLUMNS, OUTCOME_COLUMNS)).contains(column.name()))
            .toList();

    private static final List<String> METRICS_COLUMNS = List.of(
            "step",
            "epoch",
            "current_sigma",
            "train_accuracy",
            "train_loss",
            "test_accuracy",
            "test_loss",
            "test_images");

    private ResultTables() {}

    /// Returns a table with one row for each run. Only finished runs have accuracies.
    public static ExportTable buildRunTable(List<RunResult> runs) {
        List<Column> columns = concatLists(SETTING_COLUMNS, OUTCOME_COLUMNS);
        var architectures = new HashMap<List<Object>, List<Object>>();
        return new ExportTable(
                concatLists(concatLists(listNames(columns), ARCHITECTURE_COLUMNS), listNames(OTHER_SETTING_COLUMNS)),
                runs.stream()
                        .map(run -> concatLists(
                                concatLists(listCells(columns, run), getArchitectureCells(run, architectures)),
                                listCells(OTHER_SETTING_COLUMNS, run)))
                        .toList());
    }

    /// Returns a table with one row for each metrics record, with the values that the learning curves show. A
    /// diverged run has only its losses.
    public static ExportTable buildMetricsTable(List<RunResult> runs) {
        var rows = new ArrayList<List<Object>>();
        var architectures = new HashMap<List<Object>, List<Object>>();
        for (RunResult run : runs) {
            List<Object> architecture = getArchitectureCells(run, architectures);
            List<Object> settings = listCells(SETTING_COLUMNS, run);
            List<BatchMetrics> runningMetrics = run.computeRunningMetrics();
            boolean hasNotDiverged = run.record().status() != RunStatus.DIVERGED;
            for (int i = 0; i < runningMetrics.size(); i++) {
                MetricsRecord metricsRecord = run.metricsRecords().get(i);
                List<Object> row = concatLists(
                        settings,
                        List.of(
                                metricsRecord.step(),
                                metricsRecord.epoch(),
                                metricsRecord.sigma(),
                                hasNotDiverged ? runningMetrics.get(i).getAccuracy() : "",
                                runningMetrics.get(i).getMeanLoss(),
                                toCell(metricsRecord
                                        .test()
                                        .filter(_ -> hasNotDiverged)
                                        .map(BatchMetrics::getAccuracy)),
                                toCell(metricsRecord.test().map(BatchMetrics::getMeanLoss)),
                                toCell(metricsRecord.test().map(BatchMetrics::images))));
                rows.add(concatLists(row, architecture));
            }
        }
        return new ExportTable(
                concatLists(concatLists(listNames(SETTING_COLUMNS), METRICS_COLUMNS), ARCHITECTURE_COLUMNS), rows);
    }

    /// Returns the cells of the architecture columns. The overrides are written in ASCII, so that the file needs
    /// no byte order mark.
    ///
    /// @param cache avoids expanding the same graph for each of thousands of runs
    private static List<Object> getArchitectureCells(RunResult run, Map<List<Object>, List<Object>> cache) {
        NetworkDefinition network = run.getSettings().getNetwork();
        return cache.computeIfAbsent(
                List.of(
                        run.getSettings().getArchitectureKey(),
                        run.record().data().classes()),
                _ -> List.of(
                        NetworkLabels.computeArchitectureHash(network),
                        run.record().buildGraph().countParameters(),
                        NetworkLabels.describeOverrides(network).replace("σ", "sigma")));
    }

    /// Returns the column of `setting`. Its cell is empty for a run to which `setting` does not apply.
    private static Column createColumn(Setting<?> setting) {
        return new Column(setting.getColumnName(), run -> {
            if (!setting.appliesTo(run.getSettings())) {
                return "";
            }
            return run.getSettings().get(setting) instanceof Number number
                    ? number
                    : setting.formatValueIn(run.getSettings());
        });
    }

    private static String formatNoiseChanges(RunResult run) {
        return run.record().hasConstantNoise()
                ? ""
                : run.record().noiseChanges().stream()
                        .map(change -> TextFormats.formatNumber(change.sigma()) + " from step " + change.step())
                        .collect(Collectors.joining(
                                "; ", TextFormats.formatNumber(run.getSettings().getSigma()) + " at first; ", ""));
    }

    private static Object toCellIfFinished(RunResult run, Optional<Double> value) {
        return toCell(value.filter(_ -> run.record().status() == RunStatus.FINISHED));
    }

    private static Object toCell(Optional<?> value) {
        return value.isPresent() ? value.get() : "";
    }

    private static List<String> listNames(List<Column> columns) {
        return columns.stream().map(Column::name).toList();
    }

    private static List<Object> listCells(List<Column> columns, RunResult run) {
        return columns.stream().map(column -> column.value.apply(run)).toList();
    }

    private static <T> List<T> concatLists(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static String formatProvenance(RunResult run, Function<RunProvenance, String> getField) {
        return run.record().provenance().stream().map(getField).distinct().collect(Collectors.joining(" then "));
    }
}
