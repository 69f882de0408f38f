package capacitylab.cli;

import capacitylab.api.ExperimentService;
import capacitylab.api.RunContext;
import capacitylab.api.RunRequest;
import capacitylab.engine.backend.EngineType;
import capacitylab.experiment.execution.Shard;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.format.Ranges;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The hidden `task` command, with which a Slurm array task trains one shard of an experiment.
@Command(
        name = "task",
        hidden = true,
        description = "Trains one shard of the experiment in a directory. A cluster's job runs this.")
final class SlurmTaskCommand implements Runnable {
    private final ExperimentService service;

    @Spec
    private CommandSpec spec;

    @Parameters(index = "0", paramLabel = "DIR")
    private Path directory;

    @Parameters(index = "1", paramLabel = "ENGINE")
    private String engine;

    @Parameters(index = "2", paramLabel = "PART")
    private int shardIndex;

    @Parameters(index = "3", paramLabel = "PARTS")
    private int shardCount;

    SlurmTaskCommand(ExperimentService service) {
        this.service = service;
    }

    @Override
    public void run() {
        Ranges.requireRange("PART", shardIndex, 0, shardCount - 1);
        RunRequest request = RunRequest.of(new ExperimentDirectory(directory).readExperiment(), directory)
                .withEngine(EngineType.parse(engine));
        ConsoleExperimentListener.runExperiment(
                service, request, new RunContext.SlurmTask(new Shard(shardIndex, shardCount)), spec.commandLine());
    }
}
