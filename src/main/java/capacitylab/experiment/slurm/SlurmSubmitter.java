package capacitylab.experiment.slurm;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.format.Ranges;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.file.BundledResources;
import capacitylab.platform.AppDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/// Submits a prepared experiment directory to a Slurm cluster as a job array.
///
/// @param sbatchOptions additional options for `sbatch`, such as `--partition=gpu`
/// @param timeLimitMinutes the time limit of each task
/// @param concurrency the maximum number of simultaneous tasks, or 0 to let Slurm decide
/// @param maxTaskCount the maximum number of tasks in the array. If there are more runs, a task trains several in
///     sequence
public record SlurmSubmitter(List<String> sbatchOptions, int timeLimitMinutes, int concurrency, int maxTaskCount) {
    /// Slurm's default `MaxArraySize` is 1,001.
    public static final int MAX_TASK_COUNT = 1000;

    /// Slurm may send its time-limit signal up to a minute earlier than requested.
    public static final int MIN_MINUTES = 2;

    /// Matches the `sbatch` time formats `MINUTES`, `MINUTES:SECONDS`, `HOURS:MINUTES:SECONDS` and
    /// `DAYS-HOURS[:MINUTES[:SECONDS]]`.
    private static final Pattern TIME_PATTERN =
            Pattern.compile("(?:(\\d{1,4})-)?(\\d{1,6})(?::(\\d{1,2}))?(?::(\\d{1,2}))?");

    /// Matches the errors that `sbatch` prints when `MaxSubmitJobs`, `GrpSubmitJobs` or `MaxArraySize` is
    /// exceeded.
    private static final Pattern TASK_LIMIT_ERROR =
            Pattern.compile("Submit\\w*Limit|job submit limit|Invalid job array specification");

    public SlurmSubmitter {
        Ranges.requireRange("the time limit in minutes", timeLimitMinutes, MIN_MINUTES, 1e8);
        Ranges.requireRange("--concurrency", concurrency, 0, MAX_TASK_COUNT);
        Ranges.requireRange("--tasks", maxTaskCount, 1, MAX_TASK_COUNT);
    }

    /// Parses an `sbatch` time limit and returns it in minutes, rounded up as Slurm does.
    public static int parseMinutes(String time) {
        Matcher matcher = TIME_PATTERN.matcher(time.strip());
        if (!matcher.matches()) {
            throw new UserFacingException(
                    "--time must be in a format of sbatch, such as 90, 4:00:00 or 2-00, but is '" + time + "'");
        }
        IntUnaryOperator groupValue = group -> NumberUtils.toInt(matcher.group(group));
        boolean hoursFirst = matcher.group(1) != null || matcher.group(4) != null;
        return hoursFirst
                ? 60 * (24 * groupValue.applyAsInt(1) + groupValue.applyAsInt(2))
                        + groupValue.applyAsInt(3)
                        + Math.ceilDiv(groupValue.applyAsInt(4), 60)
                : groupValue.applyAsInt(2) + Math.ceilDiv(groupValue.applyAsInt(3), 60);
    }

    /// Writes the task script and submits it with `sbatch`.
    ///
    /// @param runCount the size of [Experiment#expandRuns]
    /// @param pendingIndices the indices of the runs that are not done
    /// @param taskCommand the command that trains a [Shard], without the shard's index and count
    /// @return the Slurm job ID
    public String submitJobArray(
            ExperimentDirectory directory,
            AppDirectories appDirectories,
            int runCount,
            List<Integer> pendingIndices,
            List<String> taskCommand) {
        int shardCount = Math.min(runCount, maxTaskCount);
        Path logDirectory = directory.path().toAbsolutePath().resolve("slurm");
        Path script = logDirectory.resolve("task.sh");
        AtomicFiles.replace(
                script,
                BundledResources.readText("assets/slurm/task.sh")
                        .replace("@PARTS@", String.valueOf(shardCount))
                        .replace(
                                "@COMMAND@",
                                Stream.concat(
                                                Stream.of(
                                                        "env",
                                                        AppDirectories.HOME_VARIABLE + "=" + appDirectories.root()),
                                                taskCommand.stream())
                                        .map(SlurmSubmitter::quoteForShell)
                                        .collect(Collectors.joining(" "))));
        String taskIds = pendingIndices.stream()
                .map(index -> index % shardCount)
                .distinct()
                .sorted()
                .map(String::valueOf)
                .collect(Collectors.joining(","));
        var command = new ArrayList<>(List.of(
                "sbatch",
                "--parsable",
                "--job-name=capacity-lab",
                "--array=" + taskIds + (concurrency > 0 ? "%" + concurrency : ""),
                "--time=" + timeLimitMinutes,
                "--signal=B:USR1@" + Math.min(120, 15 * timeLimitMinutes),
                "--requeue",
                "--chdir=" + logDirectory,
                "--output=%A_%a.log",
                "--open-mode=append"));
        command.addAll(sbatchOptions);
        command.add(script.toString());
        return runSbatch(command);
    }

    private static String runSbatch(List<String> command) {
        try {
            Process sbatch =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            sbatch.getOutputStream().close();
            List<String> lines = sbatch.inputReader().readAllLines();
            if (sbatch.onExit().join().exitValue() != 0 || lines.isEmpty()) {
                String reason = String.join(" ", lines);
                throw new UserFacingException("Slurm refused the job: " + reason
                        + (TASK_LIMIT_ERROR.matcher(reason).find() ? ". Submit fewer tasks, as with --tasks 20" : ""));
            }
            return StringUtils.substringBefore(lines.getLast(), ";");
        } catch (IOException e) {
            throw new UserFacingException(
                    "sbatch cannot be started. Run this on the cluster's login node, or omit --slurm", e);
        }
    }

    private static String quoteForShell(String argument) {
        return "'" + argument.replace("'", "'\\''") + "'";
    }
}
