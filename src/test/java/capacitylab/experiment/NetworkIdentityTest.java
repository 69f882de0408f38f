package capacitylab.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.analysis.results.ResultTables;
import capacitylab.io.csv.ExportTable;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.NetworkLabels;
import capacitylab.run.RunResult;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class NetworkIdentityTest {
    private static NetworkDefinition parseNetwork(String name, String denseFields) {
        return JsonFiles.bindTree(
                JsonFiles.MAPPER.readTree(
                        "{\"name\": \"%s\", \"layers\": [{\"type\": \"global-pool\"}, {\"type\": \"dense\", %s}]}"
                                .formatted(name, denseFields)),
                NetworkDefinition.class);
    }

    private static RunResult simulateRun(String denseFields) {
        Experiment experiment =
                Experiment.load("classroom").withSetting(Settings.NETWORK, parseNetwork("mine", denseFields));
        return FakeRunResults.createResult(experiment.expandRuns().getFirst(), 0.5);
    }

    private static List<Object> getColumn(ExportTable table, String name) {
        return table.rows().stream()
                .map(row -> row.get(table.columns().indexOf(name)))
                .toList();
    }

    private final List<RunResult> variantRuns = List.of(
            simulateRun("\"units\": 4"),
            simulateRun("\"units\": 5"),
            simulateRun("\"units\": 5, \"overrides\": {\"sigma\": 2}"));

    @Test
    void editsOfOneNetworkExportDifferentRows() {
        for (ExportTable table :
                List.of(ResultTables.buildRunTable(variantRuns), ResultTables.buildMetricsTable(variantRuns))) {
            assertThat(getColumn(table, "architecture")).doesNotHaveDuplicates();
            // For u units: 3u weights, 2u batch-norm terms, and 10u + 10 in the output layer.
            assertThat(getColumn(table, "parameters")).containsExactly(70L, 85L, 85L);
            assertThat(getColumn(table, "layer_overrides")).containsExactly("", "", "layer 2: sigma = 2");
        }
    }

    @Test
    void editsOfOneNetworkAreGroupedAndLabelledSeparately() {
        List<RunSettings> settings =
                variantRuns.stream().map(RunResult::getSettings).toList();
        assertThat(settings)
                .map(run -> RunGrouping.createGroupKey(Set.of(), run))
                .doesNotHaveDuplicates();
        assertThat(settings)
                .map(run -> RunGrouping.describeSettings(run, RunGrouping.findPanelSettings(settings)))
                .doesNotHaveDuplicates();
        assertThat(variantRuns.getLast().record().describeNetwork())
                .matches("mine \\(arch-\\p{XDigit}{8}, 85 parameters; layer 2: σ = 2\\)");
    }

    @Test
    void hashIgnoresTheNameAndEmptyOverrides() {
        assertThat(NetworkLabels.computeArchitectureHash(parseNetwork("one", "\"units\": 4")))
                .isEqualTo(NetworkLabels.computeArchitectureHash(
                        parseNetwork("other", "\"units\": 4, \"overrides\": {}")));
    }
}
