package capacitylab.ui.results;

import capacitylab.analysis.query.AnnotationStore;
import capacitylab.analysis.query.Column;
import capacitylab.analysis.query.RunAnnotation;
import capacitylab.analysis.query.RunArchive;
import capacitylab.analysis.query.RunArchiveReader;
import capacitylab.analysis.query.RunCatalog;
import capacitylab.analysis.query.RunSource;
import capacitylab.analysis.query.RunTable;
import capacitylab.analysis.query.StoredRun;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.StudyQueueRepository;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.state.BenchIndex;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/// Finds and reads the runs of the Results view: those of the Bench, of the studies, and of the directories and
/// archives that the user has opened. Every method performs file I/O, and must be called on one thread at a time.
///
/// An opened directory is a file in `opened`, and an opened archive is a directory in `archives`, so that two windows
/// never overwrite each other's changes.
final class RunLibrary {
    private static final int HASH_LENGTH = 16;
    private static final int MAX_TITLE_LENGTH = 50;

    /// The contents of a file in `opened`.
    record OpenedDirectory(int format, String directory) {
        OpenedDirectory {
            JsonFiles.requireField("directory", directory);
        }
    }

    /// A directory or an archive that the user has opened.
    ///
    /// @param entry what [#closePath] deletes, within the home directory
    record OpenedPath(String title, Path entry) {}

    /// The runs at one point in time.
    ///
    /// @param rows the same instance as before if no run or annotation has changed
    /// @param errors a message for each file that could not be read
    record Contents(
            List<RunTable.Row> rows, List<Column> defaultColumns, List<OpenedPath> openedPaths, List<String> errors) {
        static final Contents EMPTY =
                new Contents(List.of(), ColumnSelectionModel.listDefaultColumns(List.of()), List.of(), List.of());
    }

    private final AppDirectories home;
    private final AnnotationStore annotationStore;
    private final RunCatalog catalog = new RunCatalog();
    private List<StoredRun> runs = List.of();
    private Map<String, RunAnnotation> annotations = Map.of();
    private Contents contents = Contents.EMPTY;

    RunLibrary(AppDirectories home, AnnotationStore annotationStore) {
        this.home = home;
        this.annotationStore = annotationStore;
    }

    /// Reads the runs that have changed since the last call. A source that cannot be read is omitted and reported.
    Contents readContents() {
        var errors = new ArrayList<String>();
        Map<String, RunAnnotation> newAnnotations =
                tryRead(annotationStore::readAnnotations, errors).orElse(annotations);
        var openedPaths = new ArrayList<OpenedPath>();
        var sources = new ArrayList<>(tryRead(this::listBenchSources, errors).orElse(List.of()));
        sources.addAll(listStudySources(errors));
        sources.addAll(listDirectorySources(openedPaths, errors));
        sources.addAll(listArchiveSources(openedPaths, errors));
        RunCatalog.Listing listing = catalog.readRuns(makeNamesDistinct(sources));
        errors.addAll(listing.errors());

        boolean isUnchanged = listing.runs().equals(runs) && newAnnotations.equals(annotations);
        runs = listing.runs();
        annotations = newAnnotations;
        List<RunTable.Row> rows = isUnchanged ? contents.rows : new RunTable(runs, annotations).getRows();
        contents = new Contents(
                rows,
                isUnchanged ? contents.defaultColumns : ColumnSelectionModel.listDefaultColumns(rows),
                openedPaths,
                errors);
        return contents;
    }

    /// Adds a directory, to which nothing is written, or extracts an archive and merges its annotations into the
    /// user's.
    ///
    /// @throws UserFacingException if `path` has no experiment, or is a damaged archive
    void openPath(Path path) {
        if (Files.isDirectory(path)) {
            RunSource.findSources(path);
            String directory = path.toAbsolutePath().normalize().toString();
            JsonFiles.write(
                    getOpenedDirectory()
                            .resolve(DigestUtils.sha256Hex(directory).substring(0, HASH_LENGTH) + ".json"),
                    new OpenedDirectory(JsonFiles.FORMAT_VERSION, directory));
            return;
        }
        String hash = RunArchiveReader.computeHash(path).substring(0, HASH_LENGTH);
        String title = StringUtils.left(
                StringUtils.stripStart(FilenameUtils.getBaseName(path.toString()), "."), MAX_TITLE_LENGTH);
        Map<String, RunAnnotation> archived = listEntries(getArchivesDirectory()).stream()
                .filter(entry -> entry.toString().endsWith(hash))
                .findFirst()
                .map(RunArchive::readManifest)
                .orElseGet(() -> RunArchiveReader.extractArchive(
                        path, getArchivesDirectory().resolve(title + "-" + hash), true))
                .annotations();
        annotationStore.updateAnnotations(
                archived.keySet(),
                (id, annotation) -> annotation.mergeWith(archived.getOrDefault(id, RunAnnotation.NONE)));
    }

    /// Forgets an opened directory, or deletes the extracted copy of an archive. The annotations remain.
    void closePath(OpenedPath openedPath) {
        AtomicFiles.delete(openedPath.entry);
    }

    private List<RunSource> listBenchSources() {
        return new BenchIndex(home)
                .listEntries().stream()
                        .map(entry -> new RunSource(entry.directory(), "Bench " + entry.number()))
                        .toList();
    }

    private List<RunSource> listStudySources(List<String> errors) {
        var queue = new StudyQueueRepository(home);
        return Stream.concat(
                        ExperimentDirectory.listIn(home.getStudiesDirectory()).stream(),
                        queue.readEntries(errors::add).stream().map(queue::getDirectory))
                .distinct()
                .flatMap(directory ->
                        tryRead(
                                () -> new RunSource(
                                        directory, directory.readExperiment().name()),
                                errors)
                                .stream())
                .toList();
    }

    private List<RunSource> listDirectorySources(List<OpenedPath> openedPaths, List<String> errors) {
        var sources = new ArrayList<RunSource>();
        for (Path entry : listEntries(getOpenedDirectory())) {
            Optional<String> directory =
                    tryRead(() -> JsonFiles.read(entry, OpenedDirectory.class).directory(), errors);
            openedPaths.add(new OpenedPath(directory.orElse("an unreadable entry"), entry));
            directory
                    .flatMap(path -> tryRead(() -> RunSource.findSources(Path.of(path)), errors))
                    .ifPresent(sources::addAll);
        }
        return sources;
    }

    private List<RunSource> listArchiveSources(List<OpenedPath> openedPaths, List<String> errors) {
        var sources = new ArrayList<RunSource>();
        for (Path entry : listEntries(getArchivesDirectory())) {
            String title = StringUtils.substringBeforeLast(String.valueOf(entry.getFileName()), "-");
            openedPaths.add(new OpenedPath(title + ".zip", entry));
            tryRead(() -> RunArchive.readManifest(entry).listSources(entry), errors)
                    .orElse(List.of())
                    .forEach(source -> sources.add(new RunSource(source.directory(), title + ": " + source.name())));
        }
        return sources;
    }

    /// Appends a number to each name that an earlier source has.
    private static List<RunSource> makeNamesDistinct(List<RunSource> sources) {
        var nameCounts = new HashMap<String, Integer>();
        var distinctSources = new ArrayList<RunSource>();
        for (RunSource source : sources) {
            int count = nameCounts.merge(source.name(), 1, Integer::sum);
            distinctSources.add(
                    count == 1 ? source : new RunSource(source.directory(), source.name() + " (" + count + ")"));
        }
        return distinctSources;
    }

    /// Returns the children of `directory` in name order, without the temporary ones.
    private static List<Path> listEntries(Path directory) {
        return Stream.ofNullable(directory.toFile().list((_, name) -> !name.startsWith(".")))
                .flatMap(Stream::of)
                .sorted()
                .map(directory::resolve)
                .toList();
    }

    private static <T> Optional<T> tryRead(Supplier<T> reader, List<String> errors) {
        try {
            return Optional.of(reader.get());
        } catch (UserFacingException | InvalidPathException e) {
            errors.add(UserFacingException.describeError(e));
            return Optional.empty();
        }
    }

    private Path getOpenedDirectory() {
        return home.root().resolve("opened");
    }

    private Path getArchivesDirectory() {
        return home.root().resolve("archives");
    }
}
