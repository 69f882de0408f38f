package capacitylab.analysis.query;

import capacitylab.analysis.query.Column.Role;
import capacitylab.analysis.query.Column.Scale;
import capacitylab.engine.BatchMetrics;
import capacitylab.error.UserFacingException;
import capacitylab.run.RunProvenance;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.Setting;
import capacitylab.settings.SettingType;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// Every [Column]. The settings' columns are generated from the registry.
public final class Columns {
    private static final List<Column> REGISTRY_COLUMNS =
            Settings.RUN_SETTINGS.stream().map(Columns::createSettingColumn).toList();

    public static final Column NETWORK = getForSetting(Settings.NETWORK);
    public static final Column CONDITION = getForSetting(Settings.CONDITION);
    public static final Column SEED = getForSetting(Settings.SEED);

    public static final Column DATA =
            createColumn("data", "Data", Role.SETTING, Scale.CATEGORICAL, row -> Optional.of(row.getDataName()));
    public static final Column PRETRAINED = createColumn(
            "pretrained",
            "Pre-trained weights",
            Role.SETTING,
            Scale.CATEGORICAL,
            row -> row.getRun().getSummary().record().pretrained());

    public static final Column TRAIN_ACCURACY = createMetric(
            "train_accuracy",
            "Training accuracy",
            Scale.FRACTION,
            run -> run.computeTrainingMetrics().map(BatchMetrics::getAccuracy));
    public static final Column TEST_ACCURACY = createMetric(
            "test_accuracy",
            "Test accuracy",
            Scale.FRACTION,
            run -> run.findTestMetrics().map(BatchMetrics::getAccuracy));
    public static final Column TRAIN_LOSS = createMetric(
            "train_loss",
            "Training loss",
            Scale.NUMERIC,
            run -> run.computeTrainingMetrics().map(BatchMetrics::getMeanLoss));
    public static final Column TEST_LOSS = createMetric(
            "test_loss",
            "Test loss",
            Scale.NUMERIC,
            run -> run.findTestMetrics().map(BatchMetrics::getMeanLoss));
    public static final Column SECONDS = createMetric(
            "seconds",
            "Training time (s)",
            Scale.NUMERIC,
            run -> Optional.of(Math.round(10 * run.getElapsedSeconds()) / 10.0));
    public static final Column PARAMETERS = createColumn(
            "parameters", "Parameters", Role.METRIC, Scale.NUMERIC, row -> Optional.of(row.countParameters()));

    /// The accuracy in one test of the robustness or perturbed-exemplars study, at a [#DEGRADATION] and [#LEVEL].
    public static final Column DEGRADED_ACCURACY =
            createWithinRunColumn("degraded_accuracy", "Accuracy on degraded images", Scale.FRACTION);

    public static final Column EPOCH = createWithinRunColumn("epoch", "Epoch", Scale.NUMERIC);
    public static final Column DEGRADATION = createWithinRunColumn("degradation", "Degradation", Scale.CATEGORICAL);
    public static final Column LEVEL = createWithinRunColumn("level", "Level", Scale.NUMERIC);

    /// Distinguishes the metrics of a plot that has several.
    public static final Column METRIC = createWithinRunColumn("metric", "Metric", Scale.CATEGORICAL);

    public static final Column RUN =
            createDescription("run", "Run ID", row -> row.getRun().getId());
    public static final Column NAME =
            createDescription("name", "Name", row -> row.getAnnotation().name());
    public static final Column TAGS = createDescription(
            "tags", "Tags", row -> String.join(", ", row.getAnnotation().tags()));
    public static final Column NOTES =
            createDescription("notes", "Notes", row -> row.getAnnotation().notes());
    public static final Column SOURCE =
            createDescription("source", "Source", row -> String.join(", ", row.listSourceNames()));
    public static final Column DATE =
            createDescription("date", "Date", row -> row.getRun().readModifiedTime());
    public static final Column STATUS = createDescription(
            "status", "Status", row -> row.getRun().getSummary().record().status());
    public static final Column ENGINE = createDescription(
            "engine",
            "Engine",
            row -> row.getRun().getSummary().record().provenance().stream()
                    .map(RunProvenance::engine)
                    .distinct()
                    .collect(Collectors.joining(" then ")));

    /// The columns whose role is [Role#SETTING].
    public static final List<Column> SETTINGS = Stream.concat(REGISTRY_COLUMNS.stream(), Stream.of(DATA, PRETRAINED))
            .toList();

    /// The columns that a plot can have on its y-axis.
    public static final List<Column> METRICS =
            List.of(TRAIN_ACCURACY, TEST_ACCURACY, TRAIN_LOSS, TEST_LOSS, SECONDS, PARAMETERS, DEGRADED_ACCURACY);

    public static final List<Column> ALL = Stream.of(
                    List.of(NAME, TAGS, NOTES, SOURCE, DATE, STATUS),
                    SETTINGS,
                    METRICS,
                    List.of(ENGINE, RUN, EPOCH, DEGRADATION, LEVEL, METRIC))
            .flatMap(List::stream)
            .toList();

    /// The columns whose titles need no label.
    static final Set<Column> SELF_DESCRIBING = Set.of(
            NETWORK,
            CONDITION,
            getForSetting(Settings.ACTIVATION),
            getForSetting(Settings.OPTIMIZER),
            DATA,
            DEGRADATION,
            METRIC,
            NAME,
            TAGS,
            SOURCE);

    private Columns() {}

    /// Returns the column of a run's `setting`.
    public static Column getForSetting(Setting<?> setting) {
        return REGISTRY_COLUMNS.get(Settings.RUN_SETTINGS.indexOf(setting));
    }

    /// Returns whether the order of `column`'s values means something, so that a line may join them.
    public static boolean isOrdered(Column column) {
        return column.isNumeric() || column.equals(getForSetting(Settings.BOTTLENECK));
    }

    /// Returns the column whose key is `rawKey`, ignoring letter case, hyphens, underscores and spaces.
    ///
    /// @throws UserFacingException if there is none
    public static Column getByKey(String rawKey) {
        return ALL.stream()
                .filter(column -> normaliseText(column.getKey()).equals(normaliseText(rawKey)))
                .findFirst()
                .orElseThrow(() -> new UserFacingException("'%s' is not a setting or a metric; the choices are %s"
                        .formatted(
                                rawKey,
                                ALL.stream().map(Column::getKey).sorted().collect(Collectors.joining(", ")))));
    }

    /// Returns `text` in lower case, without hyphens, underscores and spaces.
    static String normaliseText(String text) {
        return StringUtils.replaceChars(text, "-_ ", "").toLowerCase(Locale.ROOT);
    }

    private static Column createSettingColumn(Setting<?> setting) {
        boolean isNumeric = setting.getType() instanceof SettingType.RealRange
                || setting.getType() instanceof SettingType.IntegerRange;
        String label = setting.equals(Settings.SIGMA)
                ? "Noise σ"
                : setting.getLabel() + (setting.getUnit().isEmpty() ? "" : " (" + setting.getUnit() + ")");
        return new Column(
                setting.getKey(),
                label,
                Role.SETTING,
                isNumeric ? Scale.NUMERIC : Scale.CATEGORICAL,
                Optional.of(setting),
                row -> {
                    RunResult run = row.getRun().getSummary();
                    // A run whose σ was changed during training has no one σ.
                    boolean hasValue = setting.appliesTo(run.getSettings())
                            && (!setting.equals(Settings.SIGMA) || run.record().hasConstantNoise());
                    return hasValue ? Optional.of(run.getSettings().get(setting)) : Optional.empty();
                });
    }

    /// Returns a column that only finished runs have a value in, as in `results.csv`.
    private static Column createMetric(
            String key, String label, Scale scale, Function<RunResult, Optional<Double>> reader) {
        return createColumn(
                key,
                label,
                Role.METRIC,
                scale,
                row -> Optional.of(row.getRun().getSummary())
                        .filter(run -> run.record().status() == RunStatus.FINISHED)
                        .flatMap(reader));
    }

    private static Column createDescription(String key, String label, Function<RunTable.Row, Object> reader) {
        return createColumn(key, label, Role.DESCRIPTION, Scale.CATEGORICAL, row -> Optional.of(reader.apply(row)));
    }

    private static Column createWithinRunColumn(String key, String label, Scale scale) {
        return createColumn(key, label, Role.WITHIN_RUN, scale, _ -> Optional.empty());
    }

    private static Column createColumn(
            String key, String label, Role role, Scale scale, Function<RunTable.Row, Optional<?>> reader) {
        return new Column(key, label, role, scale, Optional.empty(), reader);
    }
}
