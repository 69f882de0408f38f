package capacitylab.api;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.execution.Shard;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.platform.AppDirectories;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReusePolicyTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({
        "NOISE_SWEEP, standalone, named",
        "ROBUSTNESS,  standalone, named sibling queued",
        "NOISE_SWEEP, queue,      named queued",
        "NOISE_SWEEP, bench,      named",
        "ROBUSTNESS,  task,       ''"
    })
    void sourcesDependOnStudyAndContext(StudyType study, String contextName, String expectedNames) {
        for (String path : List.of("named", "results/sibling", "home/studies/queued")) {
            new ExperimentDirectory(root.resolve(path)).create(Fixtures.createTinyExperiment());
        }
        Map<String, RunContext> contexts = Map.of(
                "standalone", new RunContext.Standalone(),
                "queue", new RunContext.Window(true),
                "bench", new RunContext.Window(false),
                "task", new RunContext.SlurmTask(new Shard(0, 2)));
        RunRequest request = RunRequest.of(Fixtures.createTinyStudy(study), root.resolve("results/new"))
                .withReuseDirectories(List.of(root.resolve("named")));
        assertThat(ReusePolicy.listSources(
                        request, contexts.get(contextName), new AppDirectories(root.resolve("home"))))
                .map(source -> source.path().getFileName().toString())
                .containsExactly(StringUtils.split(expectedNames));
    }
}
