package capacitylab.experiment.store;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.analysis.query.FakeRunTables;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.platform.AppDirectories;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunRepeaterTest {
    @TempDir
    Path directory;

    private Experiment repeatLastRun(Experiment original, DataSetRepository repository) {
        var study = new ExperimentDirectory(directory.resolve("study"));
        study.create(original);
        return RunRepeater.createExperiment(
                study.getRunDirectory("0123456789abcdef"), original.expandRuns().getLast(), repository);
    }

    @Test
    void runKeepsThePathsOfItsDietAndWeights() {
        String diet = directory.resolve("fruit.json").toString();
        String weights = directory.resolve("backbone.safetensors").toString();
        Experiment original = Experiment.load("diets-quick")
                .withAssignment("start=fine-tune")
                .withValues(Settings.DIET, List.of("living", diet))
                .withWeights(weights);
        Experiment repeated = repeatLastRun(original, new DataSetRepository(new AppDirectories(directory)));
        assertThat(repeated.expandRuns()).containsExactly(original.expandRuns().getLast());
        assertThat(repeated.listDiets()).containsExactly(diet);
        assertThat(repeated.weights()).contains(weights);
    }

    @Test
    void missingDataIsReplacedByAnImportOfTheSameName() {
        var repository = new DataSetRepository(new AppDirectories(directory));
        String importedSource = directory.resolve("mine/photos").toString();
        repository.addSource(importedSource);
        assertThat(repeatLastRun(FakeRunTables.createExperiment().withData("photos"), repository)
                        .data())
                .isEqualTo(importedSource);
    }
}
