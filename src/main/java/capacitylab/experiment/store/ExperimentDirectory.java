package capacitylab.experiment.store;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentProvenance;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/// The directory that stores an experiment: `experiment.json`, and one subdirectory of `runs/` for each run.
public record ExperimentDirectory(Path path) {
    /// This and the following constants name the report files that the command line writes into the directory.
    public static final String RESULTS_FILE = "results.csv";

    public static final String CURVES_FILE = "curves.csv";
    public static final String FIGURE_FILE = "figure.png";
    public static final String FIGURE_DATA_FILE = "figure.csv";
    public static final String SCORECARD_FILE = "scorecard.csv";
    public static final String METHODS_FILE = "methods.txt";
    private static final String EXPERIMENT_FILE = "experiment.json";

    /// Returns the experiment directories that are direct children of `parent`, sorted by name.
    public static List<ExperimentDirectory> listIn(Path parent) {
        return Stream.ofNullable(parent.toFile().list())
                .flatMap(Stream::of)
                .sorted()
                .map(name -> new ExperimentDirectory(parent.resolve(name)))
                .filter(ExperimentDirectory::hasExperiment)
                .toList();
    }

    /// Returns the experiment directories of the Studies view and of the Bench view.
    public static List<ExperimentDirectory> listInAppDirectories(AppDirectories appDirectories) {
        return Stream.concat(
                        listIn(appDirectories.getStudiesDirectory()).stream(),
                        listIn(appDirectories.getBenchDirectory()).stream())
                .toList();
    }

    public boolean hasExperiment() {
        return Files.exists(getExperimentFile());
    }

    /// Reads `experiment.json`.
    ///
    /// @throws UserFacingException if it is missing or invalid
    public Experiment readExperiment() {
        if (!hasExperiment()) {
            throw new UserFacingException(
                    path + " has no " + EXPERIMENT_FILE + ". Choose the output directory of an experiment");
        }
        return Experiment.load(getExperimentFile().toString());
    }

    /// Reads the runs that have started, with their metrics, in the experiment's order.
    ///
    /// @throws UserFacingException if a run cannot be read
    public List<RunResult> readResults() {
        ExperimentSnapshot snapshot = new ExperimentSnapshotReader(this, RunDirectory::readResult).readSnapshot();
        if (!snapshot.errors().isEmpty()) {
            throw new UserFacingException(snapshot.errors().getFirst());
        }
        return snapshot.listResults();
    }

    /// Reads the runs as [#readResults] does, but omits those that cannot be read.
    public List<RunResult> readIntactResults() {
        return new ExperimentSnapshotReader(this, RunDirectory::readResult)
                .readSnapshot()
                .listResults();
    }

    /// Returns a snapshot after checking each run's record and metrics. Damaged runs are listed in
    /// [ExperimentSnapshot#errors].
    public ExperimentSnapshot readVerifiedSnapshot() {
        return new ExperimentSnapshotReader(this, RunDirectory::readVerifiedSummary).readSnapshot();
    }

    /// Creates the `runs` directory and writes `experiment` to `experiment.json`.
    public void create(Experiment experiment) {
        try {
            Files.createDirectories(path.resolve("runs"));
        } catch (IOException e) {
            throw UserFacingException.fromIoError("use the directory " + path, e);
        }
        JsonFiles.write(getExperimentFile(), experiment);
    }

    /// Deletes the experiment and its runs.
    ///
    /// @throws UserFacingException if another process is using the directory
    public void delete() {
        try (var _ = RunLocks.openExclusive(path)) {
            AtomicFiles.delete(path.resolve("runs"));
            AtomicFiles.delete(getExperimentFile());
        } catch (IOException e) {
            throw UserFacingException.fromIoError("delete " + path, e);
        }
        AtomicFiles.tryDelete(path);
    }

    public RunDirectory getRunDirectory(String runId) {
        return new RunDirectory(path.resolve("runs").resolve(runId));
    }

    /// Stores `experiment` here. It may extend the stored experiment, for example with more seeds.
    ///
    /// @param runIdFilter tests whether a stored run belongs to `experiment`
    /// @throws UserFacingException if a stored or planned run would be lost, or an unrelated file would be
    ///     overwritten
    public void createOrExtend(Experiment experiment, Predicate<String> runIdFilter) {
        boolean isExisting = hasExperiment() && Files.isDirectory(path.resolve("runs"));
        List<String> outputFileNames = experiment.study().isPresent()
                ? List.of(RESULTS_FILE, FIGURE_FILE, FIGURE_DATA_FILE, SCORECARD_FILE, METHODS_FILE, EXPERIMENT_FILE)
                : List.of(RESULTS_FILE, CURVES_FILE, FIGURE_FILE, EXPERIMENT_FILE);
        for (String name : outputFileNames) {
            if (!isExisting && Files.exists(path.resolve(name))) {
                throw new UserFacingException(path.resolve(name) + " would be overwritten. Choose another directory");
            }
        }
        if (!listRunIds().stream().allMatch(runIdFilter)
                || (isExisting && !isExtension(readExperiment(), experiment))) {
            throw new UserFacingException(
                    path + " contains another experiment, with other settings or data. Choose another directory"
                            + (isExisting ? ", or pass its " + EXPERIMENT_FILE + " to 'run' to resume it" : ""));
        }
        create(experiment);
    }

    /// Returns the IDs of the stored runs, in no particular order.
    public List<String> listRunIds() {
        String[] names = path.resolve("runs").toFile().list((_, name) -> RunDirectory.isRunId(name));
        return names == null ? List.of() : List.of(names);
    }

    private static boolean isExtension(Experiment stored, Experiment candidate) {
        ExperimentProvenance provenance = candidate.origin().orElseThrow();
        return stored.origin().stream()
                        .allMatch(storedProvenance -> provenance.sha256().containsAll(storedProvenance.sha256()))
                && candidate.includesRunsOf(stored);
    }

    private Path getExperimentFile() {
        return path.resolve(EXPERIMENT_FILE);
    }
}
