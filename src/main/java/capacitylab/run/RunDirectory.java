package capacitylab.run;

import capacitylab.data.DataSubset;
import capacitylab.engine.AlgorithmChoices;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.CachingJsonReader;
import capacitylab.io.json.JsonChecksum;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.NetworkDefinition;
import capacitylab.network.OperationGraph;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/// The directory that stores a run: `run.json`, `metrics.jsonl` with one line for each metrics record, and
/// `weights.safetensors`.
public record RunDirectory(Path path) {

    private static final CachingJsonReader<RunRecord> RECORD_READER = new CachingJsonReader<>(
            RunRecord.class,
            RunRecord::format,
            List.of(NetworkDefinition.class, DataSubset.Identity.class, RunProvenance.class));

    private static final Pattern RUN_ID_PATTERN = Pattern.compile("[0-9a-f]{16}");

    /// Returns whether `name` has the form of a [RunRecord#computeId].
    public static boolean isRunId(String name) {
        return RUN_ID_PATTERN.matcher(name).matches();
    }

    /// Reads the run with all its metrics, or returns empty if it has not started.
    ///
    /// @throws DamagedRunException if its record or its metrics are damaged
    public Optional<RunResult> readResult() {
        return readRecord().map(record -> {
            String name = String.valueOf(path.getFileName());
            if (isRunId(name) && !name.equals(record.computeId())) {
                throw new DamagedRunException(getRecordFile(), "its settings and data are not those of run " + name);
            }
            return readMetrics(record);
        });
    }

    /// Reads the run as [#readResult] does, except that a finished run may have a single summary record. Its
    /// metrics file is then not checked.
    public Optional<RunResult> readSummary() {
        return readRecord()
                .map(record -> record.outcome()
                        .flatMap(RunOutcome::summary)
                        .map(summary -> new RunResult(record, List.of(summary)))
                        .filter(run -> !DivergenceDetector.mayHaveDiverged(run))
                        .orElseGet(() -> summariseResult(readMetrics(record))));
    }

    /// Reads the run as [#readSummary] does, but always checks the metrics file.
    public Optional<RunResult> readVerifiedSummary() {
        return readResult().map(RunDirectory::summariseResult);
    }

    /// Reads every file of the run, and returns the message for the first that is damaged. Missing weights are not
    /// damage; see [#hasLostWeights].
    ///
    /// @throws UserFacingException if a file cannot be read for another reason, such as its permissions
    public Optional<String> findDamage() {
        try {
            // Another process may be training it, and writes the metrics before the weights.
            Optional<Checkpoint> checkpoint = readRecord().flatMap(record -> readCheckpoint(record.buildGraph()));
            readResult()
                    .ifPresent(run -> checkpoint.ifPresent(
                            storedCheckpoint -> requireMetricsReach(storedCheckpoint, run.metricsRecords())));
            return Optional.empty();
        } catch (UserFacingException e) {
            if (e.getCause() instanceof IOException cause && !(cause instanceof NoSuchFileException)) {
                throw e;
            }
            return Optional.of(UserFacingException.describeError(e));
        }
    }

    /// Returns whether the run has finished and its weights have been deleted, which leaves its results valid.
    public boolean hasLostWeights() {
        return Files.notExists(getWeightsFile())
                && readSummary()
                        .filter(run -> run.record().status() == RunStatus.FINISHED)
                        .isPresent();
    }

    /// Returns the checkpoint of a finished run.
    ///
    /// @throws DamagedRunException if it is missing
    public Checkpoint requireCheckpoint(OperationGraph graph) {
        return readCheckpoint(graph).orElseThrow(() -> new DamagedRunException(getWeightsFile(), "it is missing"));
    }

    public boolean hasStarted() {
        return Files.exists(getRecordFile());
    }

    /// Copies a finished run without its perturbation results, which depend on preprocessing that the run ID does
    /// not cover. `run.json` is written last, so that a partial copy is never read as a complete run.
    public void copyFrom(RunDirectory source) {
        RunResult run = source.readSummary().orElseThrow();
        var files = new ArrayList<>(List.of(source.getWeightsFile(), source.getMetricsFile()));
        files.addAll(new AlgorithmsFile(source.path).listFiles());
        for (Path file : files) {
            AtomicFiles.replace(path.resolve(String.valueOf(file.getFileName())), out -> Files.copy(file, out));
        }
        saveRecord(run.record().withOutcome(new RunOutcome(run.computeSummary(), Optional.empty(), List.of())));
    }

    /// Marks the run as failed for `reason`, unless its status is final or its record cannot be read.
    public void markFailed(RunRecord initialRecord, String reason) {
        RunRecord record;
        try {
            record = readRecord().orElse(initialRecord);
        } catch (UserFacingException _) {
            return;
        }
        if (!record.status().isFinal()) {
            if (!Files.exists(getMetricsFile())) {
                saveMetrics(List.of());
            }
            saveRecord(record.withStatus(RunStatus.FAILED)
                    .withOutcome(new RunOutcome(Optional.empty(), Optional.of(reason), List.of())));
        }
    }

    public void deleteTemporaryFiles() {
        AtomicFiles.deleteTemporaryFiles(path);
    }

    /// Returns [Checkpoint#getFirstFilters] of the last checkpoint, or an empty list if there is no checkpoint.
    public List<Float> readFirstFilters(RunRecord record) {
        OperationGraph graph = record.buildGraph();
        return readCheckpoint(graph)
                .map(checkpoint -> checkpoint.getFirstFilters(graph))
                .orElse(List.of());
    }

    /// Reads the last checkpoint, or returns empty if there is no weights file.
    public Optional<Checkpoint> readCheckpoint(OperationGraph graph) {
        return Files.exists(getWeightsFile())
                ? Optional.of(Checkpoint.read(getWeightsFile(), graph))
                : Optional.empty();
    }

    /// Reads the learning history up to the last checkpoint. It is empty if there is no checkpoint, or if a release
    /// without learning histories started the run.
    public Optional<LearningHistory> readLearningHistory(RunRecord record) {
        if (!Files.exists(getWeightsFile())) {
            return Optional.empty();
        }
        try (var file = new SafeTensorsFile(getWeightsFile(), DamagedRunException.REMEDY)) {
            return LearningHistory.read(
                    file, new TrainingSchedule(record.settings(), record.buildGraph()).getImageCount());
        }
    }

    public void saveRecord(RunRecord record) {
        AtomicFiles.replace(getRecordFile(), formatRecord(record));
    }

    /// Returns the contents of the `run.json` of `record`.
    public static String formatRecord(RunRecord record) {
        return JsonChecksum.addChecksum(
                        JsonFiles.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(record)) + "\n";
    }

    /// Replaces the weights file with `checkpoint`.
    ///
    /// @param resumable whether to include the velocities, which resuming needs
    public void saveCheckpoint(
            OperationGraph graph, Checkpoint checkpoint, boolean resumable, Optional<LearningHistory> history) {
        checkpoint.write(getWeightsFile(), graph, resumable, history);
    }

    public void deleteWeights() {
        AtomicFiles.tryDelete(getWeightsFile());
    }

    /// Records that the run has used `choices`, and keeps the choices that were recorded before it was resumed.
    public void addAlgorithmChoices(AlgorithmChoices choices) {
        new AlgorithmsFile(path).addChoices(choices);
    }

    public void saveMetrics(List<MetricsRecord> metricsRecords) {
        new MetricsFile(getMetricsFile()).write(metricsRecords);
    }

    public void appendMetrics(MetricsRecord metricsRecord) {
        new MetricsFile(getMetricsFile()).append(metricsRecord);
    }

    /// Checks that the metrics extend to `checkpoint`.
    ///
    /// @throws DamagedRunException unless one of `metricsRecords` is at the step of `checkpoint`
    public void requireMetricsReach(Checkpoint checkpoint, List<MetricsRecord> metricsRecords) {
        if (checkpoint.step() != 0
                && metricsRecords.stream().noneMatch(metricsRecord -> metricsRecord.step() == checkpoint.step())) {
            throw new DamagedRunException(
                    getMetricsFile(), "it does not reach the checkpoint at step " + checkpoint.step());
        }
    }

    /// Reads the metrics of `record`. An unstable run that an earlier release stored as finished is returned as
    /// diverged.
    private RunResult readMetrics(RunRecord record) {
        var run = new RunResult(record, new MetricsFile(getMetricsFile()).read(record));
        return record.status() == RunStatus.FINISHED && DivergenceDetector.hasDiverged(run, true)
                ? run.withStatus(RunStatus.DIVERGED)
                : run;
    }

    private static RunResult summariseResult(RunResult run) {
        return run.record().status() == RunStatus.FINISHED
                ? new RunResult(run.record(), run.computeSummary().stream().toList())
                : run;
    }

    private Optional<RunRecord> readRecord() {
        if (!hasStarted()) {
            return Optional.empty();
        }
        try {
            return Optional.of(RECORD_READER.read(getRecordFile()));
        } catch (UserFacingException e) {
            throw e.getCause() instanceof IOException ? e : new DamagedRunException(e);
        }
    }

    private Path getRecordFile() {
        return path.resolve("run.json");
    }

    private Path getMetricsFile() {
        return path.resolve("metrics.jsonl");
    }

    private Path getWeightsFile() {
        return path.resolve("weights.safetensors");
    }
}
