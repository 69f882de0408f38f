package capacitylab.ui.studies;

import capacitylab.analysis.query.Cell;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.RunFilter;
import capacitylab.analysis.query.RunTable;
import capacitylab.engine.BatchMetrics;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.format.DecimalParser;
import capacitylab.format.KeywordEnum;
import capacitylab.format.TextFormats;
import capacitylab.run.RunResult;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// A study's runs as a table, with a column for each setting that varies. Unlike
/// [RunTable], it includes the runs that have not started.
record StudyRunTable(List<Column> columns, List<ExperimentSnapshot.RunEntry> entries) {
    static final StudyRunTable EMPTY = new StudyRunTable(List.of(), List.of());

    static StudyRunTable fromSnapshot(ExperimentSnapshot snapshot) {
        Set<Setting<?>> varyingSettings = RunGrouping.findVaryingSettings(snapshot.listPlannedRuns());
        List<Column> columns = Stream.of(
                        Stream.of(Columns.CONDITION),
                        Settings.RUN_SETTINGS.stream()
                                .filter(varyingSettings::contains)
                                .map(Columns::getForSetting),
                        Stream.of(Columns.SEED, Columns.TRAIN_ACCURACY, Columns.TEST_ACCURACY, Columns.STATUS))
                .flatMap(stream -> stream)
                .toList();
        return new StudyRunTable(columns, snapshot.entries());
    }

    /// Returns the value of `entry` in `column`, which must be a run setting, an accuracy or the status.
    static Cell getCell(ExperimentSnapshot.RunEntry entry, Column column) {
        if (column.equals(Columns.STATUS)) {
            String status = entry.result()
                    .map(run -> run.record().status().getKeyword())
                    .orElse("waiting");
            return new Cell(status, status, 0);
        }
        return column.findSetting()
                .map(setting -> createSettingCell(setting, entry.settings()))
                .orElseGet(() -> createAccuracyCell(entry.getIncludedResult()
                        .flatMap(
                                column.equals(Columns.TRAIN_ACCURACY)
                                        ? RunResult::computeTrainingMetrics
                                        : RunResult::findTestMetrics)));
    }

    /// Returns a test that every word of `query` matches. A word with `=`, `<` or `>` is a [RunFilter]. A number
    /// must equal a setting's value, and other text must be part of a cell.
    ///
    /// @throws UserFacingException if a filter is invalid, or names a column that this table cannot have
    Predicate<ExperimentSnapshot.RunEntry> parseQuery(String query) {
        return Stream.of(StringUtils.split(query.replaceAll("\\s*([!<>]?=|[<>,])\\s*", "$1")))
                .map(word -> StringUtils.containsAny(word, "=<>") ? parseFilter(word) : createSearch(word))
                .reduce(_ -> true, Predicate::and);
    }

    private Predicate<ExperimentSnapshot.RunEntry> parseFilter(String word) {
        RunFilter filter = RunFilter.parse(word);
        if (filter.column().findSetting().isEmpty() && !columns.contains(filter.column())) {
            throw new UserFacingException(
                    "This table has no column " + filter.column().getKey() + ". Filter by it in the Results view");
        }
        return entry -> filter.acceptsCell(getCell(entry, filter.column()));
    }

    private Predicate<ExperimentSnapshot.RunEntry> createSearch(String word) {
        String lowerCaseWord = word.toLowerCase(Locale.ROOT);
        Predicate<Cell> matchesCell = DecimalParser.tryParse(word).isPresent()
                ? cell -> cell.title().equals(word)
                : cell -> (cell.text() + " " + cell.title())
                        .toLowerCase(Locale.ROOT)
                        .contains(lowerCaseWord);
        return entry -> columns.stream().map(column -> getCell(entry, column)).anyMatch(matchesCell);
    }

    private static Cell createSettingCell(Setting<?> setting, RunSettings run) {
        if (!setting.appliesTo(run)) {
            return Cell.EMPTY;
        }
        String text = setting.formatValueIn(run);
        return run.get(setting) instanceof KeywordEnum choice
                ? RunTable.createKeywordCell(choice)
                : new Cell(text, text, DecimalParser.tryParse(text).orElse(Double.POSITIVE_INFINITY));
    }

    private static Cell createAccuracyCell(Optional<BatchMetrics> metrics) {
        return metrics.map(BatchMetrics::getAccuracy)
                .map(accuracy ->
                        new Cell(TextFormats.formatNumber(accuracy), TextFormats.formatPercent(accuracy), accuracy))
                .orElse(Cell.EMPTY);
    }
}
