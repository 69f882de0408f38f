package capacitylab.experiment.store;

import capacitylab.data.PerturbationTest;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.NoiseThresholdSearch;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.settings.RunSettings;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Function;

/// Reads an experiment directory repeatedly while other processes write to it. A completed run is read once and
/// cached.
public final class ExperimentSnapshotReader {
    /// The runs that could be read, and a message for each that could not.
    public record StartedRuns(Map<String, RunResult> resultsById, List<String> errors) {}

    private final ExperimentDirectory directory;
    private final Function<RunDirectory, Optional<RunResult>> runReader;
    private final Map<String, RunResult> completedRuns = new ConcurrentHashMap<>();
    private Optional<Experiment> lastExperiment = Optional.empty();
    private List<RunSettings> initialRuns = List.of();

    /// Creates a reader that reads only the summary of a finished run.
    public ExperimentSnapshotReader(ExperimentDirectory directory) {
        this(directory, RunDirectory::readSummary);
    }

    ExperimentSnapshotReader(ExperimentDirectory directory, Function<RunDirectory, Optional<RunResult>> runReader) {
        this.directory = directory;
        this.runReader = runReader;
    }

    /// Returns the runs that have started, whether or not the experiment plans them. A run that is stored as
    /// running but is not locked is reported as interrupted.
    public synchronized StartedRuns readStartedRuns() {
        Experiment experiment = directory.readExperiment();
        if (!lastExperiment.equals(Optional.of(experiment))) {
            lastExperiment = Optional.of(experiment);
            initialRuns = List.of();
            completedRuns.clear();
        }
        List<PerturbationTest> tests = experiment.listPerturbationTests();
        var errors = new ConcurrentSkipListSet<String>();
        var results = new ConcurrentHashMap<String, RunResult>();
        List<String> runIds = directory.listRunIds();
        completedRuns.keySet().retainAll(new HashSet<>(runIds));
        runIds.parallelStream().filter(id -> !completedRuns.containsKey(id)).forEach(id -> {
            try {
                runReader
                        .apply(directory.getRunDirectory(id))
                        .ifPresent(run -> (run.record().isDone(tests) ? completedRuns : results).put(id, run));
            } catch (UserFacingException e) {
                errors.add(UserFacingException.describeError(e));
            }
        });
        Set<String> lockedIds = RunLocks.findLockedRuns(directory.path(), results.keySet());
        results.replaceAll((id, run) -> run.record().status() == RunStatus.RUNNING && !lockedIds.contains(id)
                ? run.withStatus(RunStatus.INTERRUPTED)
                : run);
        results.putAll(completedRuns);
        return new StartedRuns(results, List.copyOf(errors));
    }

    /// Returns the experiment's planned runs, with the results of [#readStartedRuns].
    public synchronized ExperimentSnapshot readSnapshot() {
        StartedRuns startedRuns = readStartedRuns();
        Experiment experiment = lastExperiment.orElseThrow();
        if (initialRuns.isEmpty()) {
            initialRuns = experiment.expandRuns();
        }
        Map<RunSettings, RunResult> resultsBySettings = HashMap.newHashMap(startedRuns.resultsById.size());
        startedRuns.resultsById.values().forEach(run -> resultsBySettings.put(run.getSettings(), run));
        List<RunSettings> plannedRuns =
                NoiseThresholdSearch.replayAll(
                                experiment, initialRuns, run -> Optional.ofNullable(resultsBySettings.get(run)))
                        .stream()
                        .flatMap(search -> search.runs().stream())
                        .toList();
        return new ExperimentSnapshot(
                experiment,
                plannedRuns.stream()
                        .map(run ->
                                new ExperimentSnapshot.RunEntry(run, Optional.ofNullable(resultsBySettings.get(run))))
                        .toList(),
                startedRuns.errors);
    }
}
