package capacitylab.cli;

import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.slurm.SlurmSubmitter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/// The options of `run` that submit an experiment to Slurm.
final class ClusterOptions {
    @Option(names = "--slurm", description = "Submits the runs to Slurm as a job array, instead of training here.")
    private boolean useSlurm;

    @Option(names = "--partition", paramLabel = "NAME", description = "With --slurm: the partition.")
    private Optional<String> partition = Optional.empty();

    @Option(
            names = "--gpus",
            paramLabel = "[TYPE:]N",
            description = "With --slurm: GPUs for each task (none; 1 for a GPU engine).")
    private Optional<String> gpus = Optional.empty();

    @Option(names = "--cpus", paramLabel = "N", description = "With --slurm: cores for each task (Slurm's default).")
    private Optional<Integer> cpuCount = Optional.empty();

    @Option(
            names = "--time",
            paramLabel = "LIMIT",
            description =
                    "With --slurm: each task's time limit, as for sbatch (60 minutes). A task that reaches it queues again and continues.")
    private Optional<String> timeLimit = Optional.empty();

    @Option(
            names = "--concurrency",
            paramLabel = "N",
            description = "With --slurm: the maximum number of concurrent tasks.")
    private Optional<Integer> concurrency = Optional.empty();

    @Option(
            names = "--tasks",
            paramLabel = "N",
            description =
                    "With --slurm: the maximum number of tasks to submit (1,000). The runs are divided among them.")
    private Optional<Integer> maxTaskCount = Optional.empty();

    @Option(
            names = "--sbatch",
            paramLabel = "OPTION",
            description = "With --slurm: any other option for sbatch, as in --sbatch=--mem=8G.")
    private List<String> extraSbatchOptions = new ArrayList<>();

    /// Returns the configured submitter, or empty without `--slurm`.
    ///
    /// @throws UserFacingException if a cluster option is given without `--slurm`
    Optional<SlurmSubmitter> createSubmitter(EngineType engine) {
        if (!useSlurm) {
            if (!extraSbatchOptions.isEmpty()
                    || Stream.of(partition, gpus, cpuCount, timeLimit, concurrency, maxTaskCount)
                            .anyMatch(Optional::isPresent)) {
                throw new UserFacingException(
                        "--partition, --gpus, --cpus, --time, --concurrency, --tasks and --sbatch require --slurm. Add --slurm");
            }
            return Optional.empty();
        }
        boolean needsGpu = engine == EngineType.CUDA || engine == EngineType.OPENCL;
        var options = new ArrayList<String>();
        partition.ifPresent(name -> options.add("--partition=" + name));
        gpus.or(() -> Optional.of(needsGpu ? "1" : "0"))
                .filter(count -> !count.equals("0"))
                .ifPresent(count -> options.add("--gres=gpu:" + count));
        cpuCount.ifPresent(count -> options.add("--cpus-per-task=" + count));
        options.addAll(extraSbatchOptions);
        return Optional.of(new SlurmSubmitter(
                options,
                SlurmSubmitter.parseMinutes(timeLimit.orElse("60")),
                concurrency.orElse(0),
                maxTaskCount.orElse(SlurmSubmitter.MAX_TASK_COUNT)));
    }
}
