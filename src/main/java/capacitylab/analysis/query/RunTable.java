package capacitylab.analysis.query;

import capacitylab.format.KeywordEnum;
import capacitylab.io.csv.ExportTable;
import capacitylab.network.Bottleneck;
import capacitylab.network.LayerSelection;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.NetworkLabels;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.WeightsIdentity;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// An immutable table with a row for each distinct run, and a cell for each [Column]. Cells are computed when they are
/// first read. This class is thread-safe.
///
/// A finished run that several directories hold, because one reused it from another, has one row and so is counted
/// once. Networks, data sets and weights that share a name but differ get a hash after it.
public final class RunTable {
    private static final int HASH_LENGTH = 8;
    private static final DateTimeFormatter DATE_FORMAT =
            DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm", Locale.ROOT).withZone(ZoneId.systemDefault());
    private static final Map<Column, Integer> COLUMN_INDICES =
            IntStream.range(0, Columns.ALL.size()).boxed().collect(Collectors.toMap(Columns.ALL::get, index -> index));

    private final List<Row> rows;
    private final Map<String, RunAnnotation> annotations;
    private final Set<String> ambiguousNetworkNames;
    private final Set<String> ambiguousWeightNames;
    private final Set<List<Object>> ambiguousSubsets;
    private final Map<List<Object>, Cell> internedCells = new ConcurrentHashMap<>();
    private final Map<List<Object>, Long> parameterCounts = new ConcurrentHashMap<>();

    private @Nullable List<Column> varyingSettings;

    /// One run, with its copies in other directories.
    public final class Row {
        private final List<StoredRun> copies;

        /// A race only computes an immutable cell twice.
        private final @Nullable Cell[] cells = new Cell[Columns.ALL.size()];

        private Row(List<StoredRun> copies) {
            this.copies = List.copyOf(copies);
        }

        /// Returns the first copy.
        public StoredRun getRun() {
            return copies.getFirst();
        }

        public List<StoredRun> getCopies() {
            return copies;
        }

        public RunAnnotation getAnnotation() {
            return annotations.getOrDefault(getRun().getId(), RunAnnotation.NONE);
        }

        public Cell getCell(Column column) {
            int index = Objects.requireNonNull(COLUMN_INDICES.get(column));
            Cell cell = cells[index];
            if (cell == null) {
                cell = column.valueReader
                        .apply(this)
                        .map(value -> column.getRole() == Column.Role.SETTING
                                ? internedCells.computeIfAbsent(List.of(column, value), _ -> createCell(column, value))
                                : createCell(column, value))
                        .orElse(Cell.EMPTY);
                cells[index] = cell;
            }
            return cell;
        }

        private RunTable getTable() {
            return RunTable.this;
        }

        List<String> listSourceNames() {
            return copies.stream().map(StoredRun::getSourceName).distinct().toList();
        }

        String getDataName() {
            RunRecord record = getRun().getSummary().record();
            return record.data().name()
                    + (ambiguousSubsets.contains(createSubsetKey(record))
                            ? formatHash(record.data().sha256())
                            : "");
        }

        long countParameters() {
            RunRecord record = getRun().getSummary().record();
            return parameterCounts.computeIfAbsent(
                    List.of(
                            record.settings().getArchitectureKey(),
                            record.data().classes()),
                    _ -> record.buildGraph().countParameters());
        }
    }

    /// Creates the table of `runs`, in their order.
    ///
    /// @param annotations keyed by run ID
    public RunTable(List<StoredRun> runs, Map<String, RunAnnotation> annotations) {
        this.annotations = Map.copyOf(annotations);
        var copiesByRun = new LinkedHashMap<Object, List<StoredRun>>();
        for (StoredRun run : runs) {
            copiesByRun
                    .computeIfAbsent(
                            run.getSummary().isIncludedInAnalysis() ? run.getId() : run, _ -> new ArrayList<>(1))
                    .add(run);
        }
        rows = copiesByRun.values().stream().map(Row::new).toList();
        List<RunRecord> records =
                runs.stream().map(run -> run.getSummary().record()).toList();
        // Runs share their network's instance, and comparing instances is far cheaper than comparing layers.
        var networks = new IdentityHashMap<NetworkDefinition, Boolean>();
        records.forEach(record -> networks.put(record.settings().getNetwork(), true));
        ambiguousNetworkNames =
                findAmbiguousKeys(networks.keySet(), NetworkDefinition::name, NetworkLabels::computeArchitectureHash);
        ambiguousWeightNames = findAmbiguousKeys(
                records.stream().flatMap(record -> record.pretrained().stream()).toList(),
                WeightsIdentity::name,
                WeightsIdentity::sha256);
        ambiguousSubsets = findAmbiguousKeys(
                records, RunTable::createSubsetKey, record -> record.data().sha256());
    }

    /// Returns the rows of `results`, which are not read from their directories again.
    public static List<Row> createRows(List<RunResult> results) {
        return new RunTable(results.stream().map(StoredRun::createInMemory).toList(), Map.of()).getRows();
    }

    public List<Row> getRows() {
        return rows;
    }

    /// Returns the settings that have more than one value among `rows`, in the order of [Columns#SETTINGS]. A row to
    /// which a setting does not apply is ignored.
    public static List<Column> findVaryingSettings(Collection<Row> rows) {
        // A setting that is constant in a whole table is constant in any of its rows, and most settings are.
        List<RunTable> tables = rows.stream().map(Row::getTable).distinct().toList();
        return selectVaryingColumns(
                tables.size() == 1 ? tables.getFirst().getVaryingSettings() : Columns.SETTINGS, rows);
    }

    private synchronized List<Column> getVaryingSettings() {
        if (varyingSettings == null) {
            varyingSettings = selectVaryingColumns(Columns.SETTINGS, rows);
        }
        return varyingSettings;
    }

    private static List<Column> selectVaryingColumns(List<Column> columns, Collection<Row> rows) {
        return columns.stream()
                .filter(column -> {
                    Cell firstCell = Cell.EMPTY;
                    for (Row row : rows) {
                        Cell cell = row.getCell(column);
                        if (firstCell.isEmpty()) {
                            firstCell = cell;
                        } else if (!cell.isEmpty() && !cell.equals(firstCell)) {
                            return true;
                        }
                    }
                    return false;
                })
                .toList();
    }

    /// Returns the distinct cells of `column` among `rows` in ascending order, without [Cell#EMPTY].
    public static List<Cell> listValues(Collection<Row> rows, Column column) {
        return rows.stream()
                .map(row -> row.getCell(column))
                .distinct()
                .filter(cell -> !cell.isEmpty())
                .sorted()
                .toList();
    }

    /// Returns the run ID and the `columns` of `rows`, with the columns' keys as headings and with unrounded numbers.
    public static ExportTable createExportTable(List<Row> rows, List<Column> columns) {
        List<Column> allColumns = Stream.concat(Stream.of(Columns.RUN), columns.stream())
                .distinct()
                .toList();
        return new ExportTable(
                allColumns.stream().map(Column::getKey).toList(),
                rows.stream()
                        .map(row -> allColumns.stream()
                                .map(column -> column.toCsvValue(row.getCell(column)))
                                .toList())
                        .toList());
    }

    /// Returns the cell of an enum constant, which sorts in the order of declaration.
    public static Cell createKeywordCell(KeywordEnum constant) {
        return new Cell(
                constant.getKeyword(),
                constant.getTitle(),
                List.of(((Enum<?>) constant).getDeclaringClass().getEnumConstants())
                        .indexOf(constant));
    }

    private Cell createCell(Column column, Object value) {
        return switch (value) {
            case Long integer -> new Cell(integer.toString(), integer.toString(), integer.doubleValue());
            case Number number -> Cell.ofNumber(number.doubleValue());
            case KeywordEnum constant -> createKeywordCell(constant);
            case Instant time -> new Cell(time.toString(), DATE_FORMAT.format(time), (double) time.toEpochMilli());
            case NetworkDefinition network ->
                Cell.ofText(network.name()
                        + (ambiguousNetworkNames.contains(network.name())
                                ? " (" + NetworkLabels.computeArchitectureHash(network) + ")"
                                : ""));
            case WeightsIdentity weights ->
                Cell.ofText(weights.name()
                        + (ambiguousWeightNames.contains(weights.name()) ? formatHash(weights.sha256()) : ""));
            case Bottleneck bottleneck ->
                new Cell(
                        bottleneck.toString(),
                        bottleneck.toString(),
                        bottleneck.width().orElse(Integer.MAX_VALUE));
            case LayerSelection layers ->
                new Cell(
                        layers.toString(),
                        layers.toString(),
                        layers.numbers().stream()
                                .mapToInt(number -> number)
                                .max()
                                .orElse(Integer.MAX_VALUE));
            default ->
                column.findSetting()
                        .map(setting -> createSettingCell(setting, value))
                        .orElseGet(() -> Cell.ofText(value.toString()));
        };
    }

    /// Returns a cell that is not empty, so that a blank default differs from the other values.
    @SuppressWarnings("unchecked") // The value was read with this setting.
    private static <T> Cell createSettingCell(Setting<T> setting, Object value) {
        String text = setting.formatValue((T) value);
        return Cell.ofText(text.isEmpty() ? "none" : text);
    }

    /// Returns a key that is equal for runs that have the same images, unless their data sets differ.
    private static List<Object> createSubsetKey(RunRecord record) {
        return List.of(
                record.data().name(),
                record.settings().getImagesPerClass(),
                record.settings().get(Settings.CLASSES),
                record.settings().getNetwork().getImageSize());
    }

    private static String formatHash(String sha256) {
        return " (" + sha256.substring(0, Math.min(HASH_LENGTH, sha256.length())) + ")";
    }

    private static <T, K> Set<K> findAmbiguousKeys(
            Collection<T> items, Function<T, K> keyReader, Function<T, String> hashReader) {
        var hashes = new HashMap<K, String>();
        var ambiguousKeys = new HashSet<K>();
        for (T item : items) {
            K key = keyReader.apply(item);
            String hash = hashReader.apply(item);
            if (!hashes.computeIfAbsent(key, _ -> hash).equals(hash)) {
                ambiguousKeys.add(key);
            }
        }
        return ambiguousKeys;
    }
}
