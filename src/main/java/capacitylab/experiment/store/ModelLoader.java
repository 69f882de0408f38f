package capacitylab.experiment.store;

import capacitylab.data.DataSet;
import capacitylab.data.DataSubset;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.synthetic.SyntheticDataSet;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.model.TrainedModel;
import capacitylab.run.RunRecord;
import capacitylab.settings.RunSettings;
import capacitylab.task.TaskMonitor;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/// Loads trained networks. If a noisy network was stored without noise-free batch-norm statistics, they are measured
/// on its training images, provided that those can be found.
public final class ModelLoader {
    /// The number of levels from `DIR/runs/ID/weights.safetensors` up to `DIR`.
    private static final int MAX_PARENT_DEPTH = 3;

    private final DataSetRepository repository;
    private final Optional<String> dataOverride;
    private final TaskMonitor monitor;
    private final Map<String, DataSubset> samplesByHash = new HashMap<>();

    /// Creates a loader that searches `repository` for training images.
    ///
    /// @param dataOverride the name or path of the training images, if they have moved
    /// @param monitor monitors the decoding of images
    public ModelLoader(DataSetRepository repository, Optional<String> dataOverride, TaskMonitor monitor) {
        this.repository = repository;
        this.dataOverride = dataOverride.map(name -> DataSetRepository.resolveSource(name, Path.of("")));
        this.monitor = monitor;
    }

    public ModelLoader(DataSetRepository repository) {
        this(repository, Optional.empty(), TaskMonitor.createSilent());
    }

    /// Loads the model at `path`, which may be anything that [TrainedModel#read] accepts.
    public TrainedModel loadModel(Path path) {
        TrainedModel model = TrainedModel.read(path);
        return model.selectNoiseFreeState().isPresent()
                ? model
                : findSample(path, model.record())
                        .map(model::addNoiseFreeStatistics)
                        .orElse(model);
    }

    /// Returns the images that `record` was trained on, verified by their hash. The candidates are the override,
    /// the data of the experiment that contains `path`, and the repository's data sets of the recorded name.
    ///
    /// @throws UserFacingException if the override cannot be opened or contains other images
    public Optional<DataSubset> findSample(Path path, RunRecord record) {
        String hash = record.data().sha256();
        if (!samplesByHash.containsKey(hash)) {
            dataOverride
                    .map(source -> loadSample(openData(source, record.settings()), record)
                            .orElseThrow(() -> new UserFacingException(
                                    "--data %s does not contain the images that %s was trained on (%s)"
                                            .formatted(
                                                    source, path, record.data().name()))))
                    .or(() -> listCandidates(path, record)
                            .flatMap(candidate -> tryLoadSample(candidate, record))
                            .findFirst())
                    .ifPresent(sample -> samplesByHash.put(hash, sample));
        }
        return Optional.ofNullable(samplesByHash.get(hash));
    }

    /// Returns the images that `record` was trained on, if `data` contains them.
    public Optional<DataSubset> findSampleIn(DataSet data, RunRecord record) {
        return tryLoadSample(() -> applyBuiltInDiet(data, record.settings()), record)
                .findFirst();
    }

    private Stream<Supplier<DataSet>> listCandidates(Path path, RunRecord record) {
        RunSettings settings = record.settings();
        Stream<Supplier<DataSet>> experimentCandidates = Stream.iterate(
                        path.toAbsolutePath().normalize(), parent -> parent != null, Path::getParent)
                .limit(MAX_PARENT_DEPTH + 1)
                .map(ExperimentDirectory::new)
                .filter(ExperimentDirectory::hasExperiment)
                .map(directory -> () -> {
                    Experiment experiment = directory.readExperiment();
                    return ExperimentDataSets.open(
                                    experiment,
                                    repository,
                                    () -> repository.openDataSet(experiment.data(), experiment.getImageSize(), monitor))
                            .getDataSet(settings);
                });
        Stream<Supplier<DataSet>> repositoryCandidates = repository.listSources().stream()
                .filter(source -> source.equals(DataSetRepository.BUILT_IN)
                        || record.data().name().contains(DataSetRepository.getTitle(source)))
                .map(source -> () -> openData(source, settings));
        return Stream.concat(
                Stream.concat(experimentCandidates, repositoryCandidates),
                Stream.of(SyntheticDataSet::createPretrainingSet));
    }

    private DataSet openData(String source, RunSettings settings) {
        return applyBuiltInDiet(
                repository.openDataSet(source, settings.getNetwork().getImageSize(), monitor), settings);
    }

    private static DataSet applyBuiltInDiet(DataSet data, RunSettings settings) {
        return settings.findDiet()
                .filter(DietDefinition::isBuiltIn)
                .map(diet -> DietDefinition.applyBuiltInDiet(diet, data))
                .orElse(data);
    }

    /// Returns the subset of `candidate` that matches `record`, or nothing if it has been moved, changed or
    /// deleted.
    private Stream<DataSubset> tryLoadSample(Supplier<DataSet> candidate, RunRecord record) {
        try {
            return loadSample(candidate.get(), record).stream();
        } catch (UserFacingException _) {
            return Stream.empty();
        }
    }

    private Optional<DataSubset> loadSample(DataSet data, RunRecord record) {
        RunSettings settings = record.settings();
        return Optional.of(DataSubset.restoreSubset(
                        data.resizeTo(settings.getNetwork().getImageSize(), monitor),
                        settings.getImagesPerClass(),
                        record.data()))
                .filter(sample ->
                        sample.getIdentity().sha256().equals(record.data().sha256()));
    }
}
