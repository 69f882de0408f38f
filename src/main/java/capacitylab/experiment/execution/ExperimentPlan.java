package capacitylab.experiment.execution;

import capacitylab.data.Condition;
import capacitylab.data.DataSet;
import capacitylab.data.DataSubset;
import capacitylab.data.PerturbationTest;
import capacitylab.data.diet.DietDefinition;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.ExperimentProvenance;
import capacitylab.experiment.NoiseThresholdSearch;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.io.file.BundledResources;
import capacitylab.model.PretrainedWeights;
import capacitylab.network.OperationGraph;
import capacitylab.run.DamagedRunException;
import capacitylab.run.GraphCache;
import capacitylab.run.RunCost;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.TrainingSchedule;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.task.TaskMonitor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// An experiment bound to its data sets: its runs as jobs, and their results in the experiment directory.
public final class ExperimentPlan {
    private final Experiment experiment;
    private final ExperimentDataSets dataSets;
    private final ExperimentDirectory directory;
    private final Function<RunSettings, PretrainedWeights> weightsProvider;
    private final TaskMonitor importMonitor;
    private final List<RunSettings> initialRuns;
    private final List<PerturbationTest> perturbationTests;
    private final boolean needsImages;
    private final List<String> storedHashes;
    private final Map<List<Object>, DataSubset> samples = new HashMap<>();
    private final GraphCache graphs = new GraphCache();
    private final Map<RunSettings, TrainingJob> jobs = new HashMap<>();

    /// Caches the results of completed runs, which never change.
    private final Map<RunSettings, RunResult> completedResults = new HashMap<>();

    ExperimentPlan(
            Experiment experiment,
            ExperimentDataSets dataSets,
            ExperimentDirectory directory,
            Shard shard,
            Function<RunSettings, PretrainedWeights> weightsProvider,
            TaskMonitor importMonitor) {
        this.experiment = experiment.withDataSets(dataSets);
        this.dataSets = dataSets;
        this.directory = directory;
        this.weightsProvider = weightsProvider;
        this.importMonitor = importMonitor;
        List<RunSettings> allRuns = this.experiment.expandRuns();
        initialRuns = IntStream.range(0, allRuns.size())
                .filter(shard::containsRun)
                .mapToObj(allRuns::get)
                .toList();
        perturbationTests = experiment.listPerturbationTests();
        needsImages = initialRuns.stream().anyMatch(run -> run.getCondition() != Condition.RANDOM_PIXELS);
        storedHashes = directory.hasExperiment()
                ? directory
                        .readExperiment()
                        .origin()
                        .map(ExperimentProvenance::sha256)
                        .orElse(List.of())
                : List.of();
        if (storedHashes.isEmpty()) {
            DietDefinition.requireDistinct(dataSets.listDataSets());
        }
        initialRuns.forEach(this::getJob);
    }

    /// Returns the experiment with the hashes of the data that these jobs use.
    Experiment buildExperiment() {
        return experiment.withProvenance(ExperimentProvenance.fromIdentities(
                BundledResources.readVersion(),
                experiment.getClassCount(),
                samples.values().stream().map(DataSubset::getIdentity).toList()));
    }

    /// Returns one search for each of this shard's [Experiment#expandRuns], advanced as far as the stored results
    /// determine it.
    List<NoiseThresholdSearch> listSearches() {
        return NoiseThresholdSearch.replayAll(experiment, initialRuns, this::readResult);
    }

    List<TrainingJob> listJobs() {
        return listSearches().stream()
                .flatMap(search -> search.runs().stream())
                .map(this::getJob)
                .toList();
    }

    /// Returns warnings about the data, such as test images that were excluded.
    List<String> collectWarnings() {
        return samples.values().stream()
                .flatMap(sample -> sample.getWarnings().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /// Returns a test of whether a stored run's ID belongs to this experiment. A search whose earlier run is
    /// missing or damaged no longer reaches its later runs, but they still belong to it.
    Predicate<String> createRunIdFilter() {
        Set<String> plannedIds = listJobs().stream().map(TrainingJob::id).collect(Collectors.toSet());
        boolean isSearchStudy = experiment.searchesSigma();
        return id -> plannedIds.contains(id) || (isSearchStudy && isSearchRun(id));
    }

    private boolean isSearchRun(String id) {
        try {
            return directory.getRunDirectory(id).readSummary().stream()
                    .map(RunResult::getSettings)
                    .allMatch(run -> jobs.containsKey(run.with(Settings.SIGMA, 0.0))
                            && getJob(run).id().equals(id));
        } catch (DamagedRunException _) {
            return true;
        }
    }

    /// Makes [#readResult] read the directory again, after runs have been removed from it.
    void clearCachedResults() {
        completedResults.clear();
    }

    boolean isDone(RunSettings run) {
        return readResult(run).isPresent() && completedResults.containsKey(run);
    }

    /// Returns the stored result of `run`, or empty if it has not started or cannot be read. A read error is
    /// reported when the run is trained.
    Optional<RunResult> readResult(RunSettings run) {
        if (completedResults.containsKey(run)) {
            return Optional.of(completedResults.get(run));
        }
        try {
            Optional<RunResult> storedResult =
                    directory.getRunDirectory(getJob(run).id()).readSummary();
            storedResult
                    .filter(result -> result.record().isDone(perturbationTests))
                    .ifPresent(result -> completedResults.put(run, result));
            return storedResult;
        } catch (UserFacingException _) {
            return Optional.empty();
        }
    }

    TrainingJob getJob(RunSettings run) {
        return jobs.computeIfAbsent(run, this::createJob);
    }

    private TrainingJob createJob(RunSettings settings) {
        DataSubset sample = samples.computeIfAbsent(
                List.of(
                        settings.getNetwork().getImageSize(),
                        settings.getImagesPerClass(),
                        settings.findDiet(),
                        settings.get(Settings.CLASSES)),
                _ -> {
                    DataSet resizedDataSet = dataSets.getDataSet(settings)
                            .resizeTo(settings.getNetwork().getImageSize(), importMonitor);
                    return DataSubset.loadMatchingSubset(
                            resizedDataSet, settings.getImagesPerClass(), needsImages, storedHashes, importMonitor);
                });
        OperationGraph graph = graphs.getGraph(settings, sample.getIdentity().classes());
        var schedule = new TrainingSchedule(settings, graph);
        Optional<PretrainedWeights> weights = settings.findPretrainedStart().map(_ -> weightsProvider.apply(settings));
        weights.ifPresent(pretrainedWeights -> pretrainedWeights.requireCompatible(settings.getNetwork(), graph));
        var initialRecord =
                RunRecord.createInitial(settings, sample.getIdentity(), weights.map(PretrainedWeights::identity));
        return new TrainingJob(
                initialRecord,
                initialRecord.computeId(),
                sample,
                weights,
                schedule,
                new RunCost(schedule, graph, sample.getTestImageCount()),
                new TrainingJob.EngineSpec(settings, graph),
                perturbationTests);
    }
}
