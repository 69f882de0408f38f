package capacitylab.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.analysis.replication.MethodsTextGenerator;
import capacitylab.analysis.results.ResultTables;
import capacitylab.data.ClassSelection;
import capacitylab.data.Condition;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.FakeRunResults;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.io.csv.ExportTable;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.Bottleneck;
import capacitylab.network.LayerSelection;
import capacitylab.network.NetworkDefinition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import tools.jackson.databind.node.ObjectNode;

/// Checks that each consumer of the registry handles every registered setting. `SettingsFormTest` covers the forms.
class SettingsTest {
    private static final Experiment DEFAULTS =
            Experiment.parse(JsonFiles.MAPPER.createObjectNode(), Path.of("empty.json"));

    /// A run to which every setting applies.
    private static final RunSettings BASE_SETTINGS = DEFAULTS.withSetting(Settings.CONDITION, Condition.SHUFFLED_LABELS)
            .expandRuns()
            .getLast();

    private static final Map<Setting<?>, Object> ALTERNATIVE_VALUES = Map.of(
            Settings.NETWORK,
            new NetworkDefinition("other", List.of()),
            Settings.BOTTLENECK,
            Bottleneck.of(2),
            Settings.NOISE_LAYERS,
            LayerSelection.parse("1+3"),
            Settings.SEED,
            7L,
            Settings.CLASSES,
            ClassSelection.parse("cat+dog"),
            Settings.DIET,
            "living");

    /// Runs are grouped by all but the condition, which has a colour, and the seed, which is averaged over.
    static final List<Setting<?>> GROUPING_SETTINGS = Settings.RUN_SETTINGS.stream()
            .filter(setting -> !Set.of(Settings.CONDITION, Settings.SEED).contains(setting))
            .toList();

    /// The methods paragraph takes the precision and the diet from what the runs recorded, not from their settings.
    static final List<Setting<?>> METHODS_SETTINGS = Settings.RUN_SETTINGS.stream()
            .filter(setting -> !Set.of(Settings.PRECISION, Settings.DIET).contains(setting))
            .toList();

    private static final String RUN_SETTINGS = "capacitylab.settings.Settings#RUN_SETTINGS";

    /// Returns [#BASE_SETTINGS] with another valid value of `setting`.
    @SuppressWarnings("unchecked") // Each candidate comes from the setting's own type.
    private static <T> RunSettings changeValue(Setting<T> setting) {
        Stream<?> candidates = switch (setting.getType()) {
            case SettingType.RealRange range -> Stream.of((range.min() + range.max()) / 2, range.max());
            case SettingType.IntegerRange range -> Stream.of(range.min() + 1, range.min());
            case SettingType.Flag _ -> Stream.of(true, false);
            case SettingType.Choice<?> choice -> Stream.of(choice.enumClass().getEnumConstants());
            case SettingType.ListOf<?> _, SettingType.InstanceOf<?> _ -> Stream.of(ALTERNATIVE_VALUES.get(setting));
        };
        return BASE_SETTINGS.with(setting, (T) candidates
                .filter(value -> !value.equals(BASE_SETTINGS.get(setting)))
                .findFirst()
                .orElseThrow());
    }

    private static String generateMethodsText(RunSettings run) {
        return MethodsTextGenerator.generateText(
                ExperimentSnapshot.createEmpty(Experiment.fromRunSettings("methods", "builtin", run)));
    }

    @ParameterizedTest
    @FieldSource(RUN_SETTINGS)
    void changedSettingSurvivesJsonRoundTrip(Setting<?> setting) {
        RunSettings changed = changeValue(setting);
        assertThat(JsonFiles.MAPPER.readValue(JsonFiles.MAPPER.writeValueAsString(changed), RunSettings.class))
                .isEqualTo(changed)
                .hasSameHashCodeAs(changed)
                .isNotEqualTo(BASE_SETTINGS);
    }

    @ParameterizedTest
    @FieldSource(RUN_SETTINGS)
    void changedSettingChangesTheRunId(Setting<?> setting) {
        assertThat(FakeRunResults.createResult(changeValue(setting), 1).record().computeId())
                .isNotEqualTo(
                        FakeRunResults.createResult(BASE_SETTINGS, 1).record().computeId());
    }

    @ParameterizedTest
    @FieldSource(RUN_SETTINGS)
    void settingHasAColumnInResultsCsv(Setting<?> setting) {
        RunSettings changed = changeValue(setting);
        ExportTable table = ResultTables.buildRunTable(List.of(FakeRunResults.createResult(changed, 1)));
        assertThat(table.columns()).containsOnlyOnce(setting.getColumnName());
        Object cell = table.rows().getFirst().get(table.columns().indexOf(setting.getColumnName()));
        assertThat(cell).isIn(changed.get(setting), setting.formatValueIn(changed));
    }

    @ParameterizedTest
    @FieldSource("GROUPING_SETTINGS")
    void runsThatDifferInASettingAreNotGrouped(Setting<?> setting) {
        assertThat(RunGrouping.createGroupKey(Set.of(), changeValue(setting)))
                .isNotEqualTo(RunGrouping.createGroupKey(Set.of(), BASE_SETTINGS));
    }

    @ParameterizedTest
    @FieldSource("GROUPING_SETTINGS")
    void runsThatDifferInASettingHaveDifferentLabels(Setting<?> setting) {
        RunSettings changed = changeValue(setting);
        Set<Setting<?>> varying = RunGrouping.findVaryingSettings(List.of(BASE_SETTINGS, changed));
        assertThat(RunGrouping.describeSettings(changed, varying))
                .isNotEqualTo(RunGrouping.describeSettings(BASE_SETTINGS, varying));
    }

    @ParameterizedTest
    @FieldSource("METHODS_SETTINGS")
    void changedSettingChangesTheMethodsParagraph(Setting<?> setting) {
        RunSettings changed = changeValue(setting);
        assertThat(generateMethodsText(changed)).isNotEqualTo(generateMethodsText(BASE_SETTINGS));
    }

    @Test
    void manualListsEverySettingOfARun() throws IOException {
        assertThat(Files.readAllLines(Path.of("docs/command-line.md")))
                .containsSequence(formatTable(Settings.RUN_SETTINGS.stream()));
    }

    @Test
    void manualListsEveryStudyOption() throws IOException {
        assertThat(Files.readAllLines(Path.of("docs/studies.md")))
                .containsSequence(formatTable(Settings.ALL.stream().filter(setting -> !setting.affectsRunId())));
    }

    /// Returns the lines of the manual's table of `settings`. The closing blank line detects a leftover row of a
    /// removed setting.
    private static List<String> formatTable(Stream<Setting<?>> settings) {
        Stream<String> rows = settings.map(setting -> "| `%s` | %s | %s | %s |"
                .formatted(
                        setting.getKey(),
                        DEFAULTS.formatSetting(setting),
                        setting.describeValues(),
                        setting.getHelp()));
        return Stream.of(
                        Stream.of("| setting | default | values | meaning |", "|---|---|---|---|"), rows, Stream.of(""))
                .flatMap(lines -> lines)
                .toList();
    }

    @Test
    void inapplicableSettingKeepsItsDefault() {
        RunSettings natural = BASE_SETTINGS.with(Settings.CONDITION, Condition.NATURAL);
        assertThat(natural.with(Settings.SHUFFLED_SHARE, 0.5)).isEqualTo(natural);
    }

    @Test
    void blankTextSelectsTheDefault() {
        assertThat(DEFAULTS.withAssignment("shuffledShare=").expandRuns()).isEqualTo(DEFAULTS.expandRuns());
    }

    @Test
    void typedValueOutOfRangeIsRejected() {
        assertThatThrownBy(() -> BASE_SETTINGS.with(Settings.MOMENTUM, 1.0))
                .hasMessage("momentum must be from 0 to 0.999, but is 1");
    }

    @Test
    void errorInAFormFieldNamesTheLabel() {
        assertThatThrownBy(() -> Settings.IMAGES_PER_CLASS.parseFieldText("0"))
                .hasMessage("Images per class must be from 1 to 1000000, but is 0");
    }

    @Test
    void storedRunWithAnUnknownSettingIsRejected() {
        ObjectNode json =
                JsonFiles.MAPPER.<ObjectNode>valueToTree(BASE_SETTINGS).put("colour", 1);
        assertThatThrownBy(() -> JsonFiles.bindTree(json, RunSettings.class))
                .isInstanceOf(UserFacingException.class)
                .hasMessageStartingWith("'colour' is unknown");
    }

    @Test
    void storedRunWithoutARequiredSettingIsRejected() {
        ObjectNode json =
                JsonFiles.MAPPER.<ObjectNode>valueToTree(BASE_SETTINGS).without("epochs");
        assertThatThrownBy(() -> JsonFiles.bindTree(json, RunSettings.class)).hasMessage("epochs is missing");
    }
}
