package capacitylab.run;

import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonChecksum;
import capacitylab.io.json.JsonFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectReader;

/// A run's `metrics.jsonl`, which has one line for each [MetricsRecord], with a [JsonChecksum].
record MetricsFile(Path path) {
    private static final ObjectReader RECORD_READER = JsonFiles.MAPPER.readerFor(MetricsRecord.class);

    void write(List<MetricsRecord> metricsRecords) {
        AtomicFiles.replace(path, out -> {
            for (MetricsRecord metricsRecord : metricsRecords) {
                out.write(formatLine(metricsRecord));
            }
        });
    }

    void append(MetricsRecord metricsRecord) {
        AtomicFiles.append(path, formatLine(metricsRecord));
    }

    /// Reads all complete lines.
    ///
    /// @throws DamagedRunException if a line is modified or missing. Lines are also checked against `record`,
    ///     which detects damage in files without checksums
    List<MetricsRecord> read(RunRecord record) {
        if (Files.notExists(path)) {
            throw new DamagedRunException(path, "it is missing");
        }
        String text = new String(AtomicFiles.readBytes(path), StandardCharsets.UTF_8);
        var metricsRecords = new ArrayList<MetricsRecord>();
        StepCounts counts = record.computeStepCounts();
        long imageCount = 0;
        // A last line without a newline was truncated by a crash, or is still being written.
        for (String line : text.substring(0, text.lastIndexOf('\n') + 1)
                .lines()
                .filter(row -> !row.isBlank())
                .toList()) {
            int lineNumber = metricsRecords.size() + 1;
            MetricsRecord metricsRecord = parseLine(line)
                    .orElseThrow(() -> new DamagedRunException(path, "line " + lineNumber + " is corrupt"));
            imageCount += metricsRecord.training().images();
            if (imageCount
                    != countImagesBefore(
                            metricsRecord.step(), counts, record.settings().getBatchSize())) {
                throw new DamagedRunException(
                        path, "line " + lineNumber + " does not continue from the line before it");
            }
            metricsRecords.add(metricsRecord);
        }
        if (record.status() == RunStatus.FINISHED) {
            requireComplete(new RunResult(record, metricsRecords));
        }
        return metricsRecords;
    }

    private void requireComplete(RunResult run) {
        long stepCount = run.record().computeStepCounts().totalSteps();
        int lastStep = run.metricsRecords().isEmpty()
                ? 0
                : run.metricsRecords().getLast().step();
        if (lastStep != stepCount) {
            throw new DamagedRunException(path, "it ends at step " + lastStep + " of " + stepCount);
        }
        Optional<MetricsRecord> storedSummary = run.record().outcome().flatMap(RunOutcome::summary);
        if (storedSummary.isPresent() && !storedSummary.equals(run.computeSummary())) {
            throw new DamagedRunException(path, "its final scores differ from those in run.json");
        }
    }

    private static Optional<MetricsRecord> parseLine(String line) {
        try {
            return JsonChecksum.isIntact(line)
                    ? Optional.ofNullable(RECORD_READER.<MetricsRecord>readValue(line))
                            .filter(metricsRecord -> Objects.nonNull(metricsRecord.training()))
                    : Optional.empty();
        } catch (JacksonException _) {
            return Optional.empty();
        }
    }

    private static long countImagesBefore(int step, StepCounts counts, int batchSize) {
        return step / counts.stepsPerEpoch() * counts.epochImageCount() + step % counts.stepsPerEpoch() * batchSize;
    }

    private static byte[] formatLine(MetricsRecord metricsRecord) {
        return (JsonChecksum.addChecksum(JsonFiles.MAPPER.writeValueAsString(metricsRecord)) + "\n")
                .getBytes(StandardCharsets.UTF_8);
    }
}
