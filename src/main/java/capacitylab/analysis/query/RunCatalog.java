package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.io.file.AtomicFiles;
import capacitylab.platform.AppDirectories;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/// Reads the runs of several experiment directories, repeatedly. A completed run is read only once, and a run that has
/// not changed keeps its [StoredRun] instance.
public final class RunCatalog {
    /// The runs that could be read, and a message for each run or directory that could not.
    public record Listing(List<StoredRun> runs, List<String> errors) {}

    /// The rows of some paths, and a message for each run or file that could not be read.
    public record Snapshot(List<RunTable.Row> rows, List<String> errors) {}

    /// The state of one source, with its runs by ID.
    private record SourceCache(ExperimentSnapshotReader reader, SortedMap<String, StoredRun> runs) {}

    private final Map<RunSource, SourceCache> caches = new HashMap<>();

    /// Reads `paths` once, with the annotations in `home` and in the archives. An archive is extracted without its
    /// weights into a temporary directory, which is deleted when the process exits.
    ///
    /// @param paths each an experiment's directory, a directory of those, or a [RunArchive]
    /// @throws UserFacingException if a path has no experiment, or is a damaged archive
    public static Snapshot readPaths(List<Path> paths, AppDirectories home) {
        var errors = new ArrayList<String>();
        var annotations = new HashMap<String, RunAnnotation>();
        try {
            annotations.putAll(new AnnotationStore(home).readAnnotations());
        } catch (UserFacingException e) {
            errors.add(UserFacingException.describeError(e));
        }
        var sources = new ArrayList<RunSource>();
        for (Path path : paths) {
            if (Files.isRegularFile(path)) {
                Path directory = AtomicFiles.generateTemporaryPath();
                Runtime.getRuntime().addShutdownHook(new Thread(() -> AtomicFiles.tryDelete(directory)));
                RunArchive archive = RunArchiveReader.extractArchive(path, directory, false);
                sources.addAll(archive.listSources(directory));
                archive.annotations()
                        .forEach((id, annotation) -> annotations.merge(id, annotation, RunAnnotation::mergeWith));
            } else {
                sources.addAll(RunSource.findSources(path));
            }
        }
        Listing listing = new RunCatalog().readRuns(sources);
        errors.addAll(listing.errors);
        return new Snapshot(new RunTable(listing.runs, annotations).getRows(), List.copyOf(errors));
    }

    /// Returns the runs that have started in `sources`, in that order and then in the order of their IDs. A directory
    /// that occurs again is ignored.
    public synchronized Listing readRuns(List<RunSource> sources) {
        caches.keySet().retainAll(Set.copyOf(sources));
        var runs = new ArrayList<StoredRun>();
        var errors = new ArrayList<String>();
        var visitedDirectories = new HashSet<ExperimentDirectory>();
        for (RunSource source : sources) {
            try {
                if (visitedDirectories.add(source.directory())) {
                    runs.addAll(readSource(source, errors));
                }
            } catch (UserFacingException e) {
                errors.add(UserFacingException.describeError(e));
            }
        }
        return new Listing(List.copyOf(runs), List.copyOf(errors));
    }

    private Collection<StoredRun> readSource(RunSource source, List<String> errors) {
        SourceCache cache = caches.computeIfAbsent(
                source, _ -> new SourceCache(new ExperimentSnapshotReader(source.directory()), new TreeMap<>()));
        ExperimentSnapshotReader.StartedRuns startedRuns = cache.reader.readStartedRuns();
        errors.addAll(startedRuns.errors());
        cache.runs.keySet().retainAll(startedRuns.resultsById().keySet());
        startedRuns
                .resultsById()
                .forEach((id, result) -> cache.runs.compute(
                        id,
                        (_, known) -> known != null && Objects.equals(known.getSummary(), result)
                                ? known
                                : new StoredRun(id, source, result)));
        return cache.runs.values();
    }
}
