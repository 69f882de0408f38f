package capacitylab.analysis.rsa;

import capacitylab.data.Condition;
import capacitylab.data.DataSubset;
import capacitylab.data.PerturbationTest;
import capacitylab.data.transform.Degradation;
import capacitylab.engine.Precision;
import capacitylab.engine.TrainingEngine;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.PerturbationEvaluator;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.model.TrainedModel;
import capacitylab.network.OperationGraph;
import capacitylab.rsa.RdmScorer;
import capacitylab.rsa.RsaConfig;
import capacitylab.run.RunResult;
import capacitylab.settings.RunGrouping;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;

/// Representational similarity analysis (RSA) of the networks of a finished study.
public record StudyRsaAnalysis(ExperimentDirectory directory, ExperimentSnapshot snapshot) {
    /// The degradation levels at which the paper's networks have lost much accuracy but are still above chance.
    public static final List<PerturbationTest> ROBUSTNESS_TESTS = List.of(
            new PerturbationTest(Optional.of(Degradation.UNIFORM), 0.1),
            new PerturbationTest(Optional.of(Degradation.SALT_AND_PEPPER), 0.05));

    /// The measurements of one network that was trained on natural images, in addition to the metrics of its run.
    ///
    /// @param robustness the accuracy on each of the [#ROBUSTNESS_TESTS]
    /// @param similarity the RSA score of the last hidden layer, averaged over the subjects; empty if that layer
    ///     has no RDM
    public record RunMeasures(List<Double> robustness, OptionalDouble similarity) {}

    /// The robustness and RSA score of each run on natural images, keyed by the run's settings.
    public record NoiseSummary(ExperimentSnapshot snapshot, RsaConfig config, Map<RunSettings, RunMeasures> measures) {}

    /// Reads the study in the experiment directory at `path`.
    public static StudyRsaAnalysis read(Path path) {
        var directory = new ExperimentDirectory(path);
        return new StudyRsaAnalysis(directory, new ExperimentSnapshotReader(directory).readSnapshot());
    }

    /// Returns whether the study has more than one diet.
    public boolean comparesDiets() {
        return snapshot.experiment().listDiets().size() > 1;
    }

    /// Returns whether the runs on natural images have more than one value of σ.
    public boolean sweepsNoise() {
        return listNaturalRuns().stream()
                        .map(run -> run.getSettings().getSigma())
                        .distinct()
                        .count()
                > 1;
    }

    /// Returns the directories of the finished runs on natural images: for each configuration, those of its seeds.
    ///
    /// @throws UserFacingException if there is no such run
    List<List<Path>> groupRunsByConfiguration() {
        Map<RunSettings, List<Path>> groups = listNaturalRuns().stream()
                .collect(Collectors.groupingBy(
                        run -> run.getSettings().with(Settings.SEED, 0L),
                        LinkedHashMap::new,
                        Collectors.mapping(this::getRunDirectory, Collectors.toList())));
        if (groups.isEmpty()) {
            throw new UserFacingException(
                    directory.path()
                            + " has no finished run on natural images with a constant σ. Choose one of the directories under its 'runs'");
        }
        return List.copyOf(groups.values());
    }

    /// Loads the networks of the two diets: one entry for each diet, with one network for each seed.
    ///
    /// @throws UserFacingException unless there are exactly two diets whose runs differ only in their seeds
    public List<RsaNetwork> loadModelsByDiet(ModelLoader loader) {
        List<RunResult> runs = listNaturalRuns();
        Map<String, List<RsaModel>> modelsByDiet = runs.stream()
                .collect(Collectors.groupingBy(
                        run -> run.getSettings().findDiet().orElseThrow(),
                        LinkedHashMap::new,
                        Collectors.mapping(
                                run -> RsaModel.fromTrainedModel(
                                        run.record().data().name(), loader.loadModel(getRunDirectory(run))),
                                Collectors.toList())));
        if (modelsByDiet.size() != 2
                || runs.stream()
                                .map(run -> RunGrouping.createGroupKey(Set.of(Settings.DIET), run.getSettings()))
                                .distinct()
                                .count()
                        > 1) {
            throw new UserFacingException(
                    "A comparison of diets needs finished runs on exactly two diets, with otherwise equal settings apart from the seed. Choose two runs instead");
        }
        return modelsByDiet.values().stream()
                .<RsaNetwork>map(RsaNetwork.Seeds::new)
                .toList();
    }

    /// Measures the robustness and the RSA score of every finished run on natural images.
    ///
    /// @param dataSets the images that the study was run on, for the robustness tests
    /// @param monitor receives the completed fraction, 0 to 1
    public NoiseSummary computeNoiseSummary(RsaConfig config, ExperimentDataSets dataSets, TaskMonitor monitor) {
        List<RunResult> runs = listNaturalRuns();
        var scorer = new RdmScorer(config.reference().subjects(), config.method());
        var samples = new HashMap<String, DataSubset>();
        var measures = new HashMap<RunSettings, RunMeasures>();
        for (RunResult run : runs) {
            TaskMonitor runMonitor = monitor.createSubtask(_ -> (double) measures.size() / runs.size());
            DataSubset sample = samples.computeIfAbsent(
                    run.record().data().sha256(),
                    _ -> DataSubset.restoreSubset(
                            dataSets.getDataSet(run.getSettings())
                                    .resizeTo(run.getSettings().getNetwork().getImageSize(), runMonitor),
                            run.getSettings().getImagesPerClass(),
                            run.record().data()));
            TrainedModel model = TrainedModel.read(getRunDirectory(run));
            RsaModel rsaModel = RsaModel.fromTrainedModel(
                    "", model.selectNoiseFreeState().isPresent() ? model : model.addNoiseFreeStatistics(sample));
            List<Integer> layers = rsaModel.listAnalysedLayers();
            LayerRdms layerRdms = LayerRdms.computeLayerRdms(
                    rsaModel,
                    List.of(layers.get(Math.max(0, layers.size() - 2))),
                    config.stimuli(),
                    config.metric(),
                    config.drawCount(),
                    runMonitor);
            OptionalDouble similarity = layerRdms.layers().getFirst().rdm().stream()
                    .flatMapToDouble(rdm -> Arrays.stream(scorer.computeScores(rdm)))
                    .average();
            measures.put(
                    run.getSettings(),
                    new RunMeasures(measureRobustness(run, sample, rsaModel.graph(), monitor.token()), similarity));
        }
        return new NoiseSummary(snapshot, config, measures);
    }

    private List<Double> measureRobustness(
            RunResult run, DataSubset sample, OperationGraph graph, CancellationToken token) {
        var evaluator =
                new PerturbationEvaluator(directory.getRunDirectory(run.record().computeId()), sample);
        try (TrainingEngine engine = EngineBackend.createCpuBackend()
                .slotProvider()
                .createSlots(graph, run.getSettings().getBatchSize(), Precision.FLOAT32)
                .getFirst()
                .engineFactory()
                .get()) {
            return ROBUSTNESS_TESTS.stream()
                    .map(test -> evaluator
                            .evaluatePerturbation(engine, test, () -> {
                                token.throwIfCancelled();
                                return true;
                            })
                            .orElseThrow()
                            .getAccuracy())
                    .toList();
        }
    }

    private Path getRunDirectory(RunResult run) {
        return directory.getRunDirectory(run.record().computeId()).path();
    }

    private List<RunResult> listNaturalRuns() {
        return snapshot.listResults().stream()
                .filter(run -> run.isIncludedInAnalysis() && run.getSettings().getCondition() == Condition.NATURAL)
                .toList();
    }
}
