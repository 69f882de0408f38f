package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunOutcome;
import capacitylab.run.RunRecord;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
/// Writes runs, with their annotations, as a [RunArchive]. It holds no local path: an experiment's paths are reduced to
/// their file names, and the message of a failed run is replaced.

public final class RunArchiveWriter {
    private RunArchiveWriter() {}

    /// Replaces `file` atomically with an archive of `rows`.
    ///
    /// @param includeWeights whether to include the weights, which curves, plots and comparisons do not need
    /// @throws UserFacingException if a run is damaged, or the archive would exceed a limit of [RunArchiveReader]
    public static void writeArchive(Path file, List<RunTable.Row> rows, boolean includeWeights) {
        if (rows.size() > RunArchive.MAX_RUN_COUNT) {
            throw new UserFacingException("An archive may hold %s runs at most. Select fewer runs"
                    .formatted(TextFormats.formatCount(RunArchive.MAX_RUN_COUNT)));
        }
        Map<ExperimentDirectory, List<StoredRun>> runsBySource = rows.stream()
                .map(RunTable.Row::getRun)
                .collect(Collectors.groupingBy(StoredRun::getSource, LinkedHashMap::new, Collectors.toList()));
        byte[] manifest = formatJson(new RunArchive(
                JsonFiles.FORMAT_VERSION,
                runsBySource.values().stream()
                        .map(runs -> runs.getFirst().getSourceName())
                        .toList(),
                rows.stream()
                        .filter(row -> !row.getAnnotation().equals(RunAnnotation.NONE))
                        .collect(Collectors.toMap(
                                row -> row.getRun().getId(), RunTable.Row::getAnnotation, (first, _) -> first))));
        if (manifest.length > JsonFiles.MAX_FILE_BYTES) {
            throw new UserFacingException("The names, tags and notes of these runs exceed 8 MB. Select fewer runs");
        }
        AtomicFiles.replace(file, out -> {
            try (var zip = new ZipOutputStream(out)) {
                zip.setLevel(Deflater.BEST_SPEED);
                zip.putNextEntry(new ZipEntry(RunArchive.MANIFEST_FILE));
                zip.write(manifest);
                int sourceNumber = 0;
                for (List<StoredRun> runs : runsBySource.values()) {
                    sourceNumber++;
                    writeSource(zip, sourceNumber + "/", runs, includeWeights);
                }
            }
        });
    }

    private static void writeSource(ZipOutputStream zip, String prefix, List<StoredRun> runs, boolean includeWeights)
            throws IOException {
        zip.putNextEntry(new ZipEntry(prefix + "experiment.json"));
        zip.write(formatJson(runs.getFirst()
                .getSource()
                .readExperiment()
                .toShareable(runs.stream().map(run -> run.getSummary().record()).toList())));
        for (StoredRun run : runs) {
            writeRun(zip, prefix + "runs/" + run.getId() + "/", run, includeWeights);
        }
    }

    /// Training writes the metrics, the weights and the record in that order. They are read in the reverse order, so
    /// that the copy of a run in progress is consistent.
    private static void writeRun(ZipOutputStream zip, String prefix, StoredRun run, boolean includeWeights)
            throws IOException {
        RunDirectory directory = run.getDirectory();
        RunRecord record = directory
                .readResult()
                .orElseThrow(() -> new UserFacingException(directory.path() + " has been deleted"))
                .record();
        zip.putNextEntry(new ZipEntry(prefix + "run.json").setLastModifiedTime(FileTime.from(run.readModifiedTime())));
        zip.write(RunDirectory.formatRecord(removeFailureMessage(record)).getBytes(StandardCharsets.UTF_8));
        List<String> fileNames = Stream.ofNullable(directory.path().toFile().list())
                .flatMap(Stream::of)
                .filter(RunArchive.RUN_FILE_PATTERN.asMatchPredicate())
                .filter(name -> !name.equals("run.json") && (includeWeights || !name.equals(RunArchive.WEIGHTS_FILE)))
                .sorted(Comparator.reverseOrder())
                .toList();
        for (String name : fileNames) {
            zip.putNextEntry(new ZipEntry(prefix + name));
            Files.copy(directory.path().resolve(name), zip);
        }
    }

    private static RunRecord removeFailureMessage(RunRecord record) {
        return record.outcome()
                .map(outcome -> record.withOutcome(new RunOutcome(
                        outcome.summary(),
                        outcome.failure().map(_ -> "An archive omits the reason for a failure"),
                        outcome.probes())))
                .orElse(record);
    }

    private static byte[] formatJson(Object value) {
        return JsonFiles.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(value);
    }
}
