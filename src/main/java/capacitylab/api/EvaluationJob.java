package capacitylab.api;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.PerturbationTest;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.transform.Degradation;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.engine.select.BackendSelector;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.EvaluationImages;
import capacitylab.evaluation.EvaluationResult;
import capacitylab.evaluation.EvaluationSplit;
import capacitylab.evaluation.ModelEvaluator;
import capacitylab.evaluation.Predictions;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.format.TextFormats;
import capacitylab.model.TrainedModel;
import capacitylab.run.LearningHistory;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunProvenance;
import capacitylab.run.RunRecord;
import capacitylab.task.TaskMonitor;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// One execution of an [EvaluationRequest]. It finds the images, evaluates the model and collects the warnings.
final class EvaluationJob {
    private static final int MAX_LISTED_CLASS_COUNT = 5;

    private final EvaluationRequest request;
    private final TaskMonitor monitor;
    private final TrainedModel model;
    private final RunRecord record;
    private final ModelLoader loader;
    private final Optional<DataSet> requestedData;

    /// The run's own images, if [#requestedData] contains them.
    private final Optional<DataSubset> subsetOfRequestedData;

    private final List<String> warnings = new ArrayList<>();

    /// Reads the model, and opens the data set that `request` names.
    EvaluationJob(EvaluationRequest request, DataSetRepository repository, TaskMonitor monitor) {
        this.request = request;
        this.monitor = monitor;
        TaskMonitor importMonitor = monitor.createSubtask(_ -> TaskMonitor.INDETERMINATE);
        model = TrainedModel.read(request.model);
        record = model.record();
        loader = new ModelLoader(repository, request.trainingData, importMonitor);
        requestedData = request.data.map(source ->
                repository.openDataSet(source, record.settings().getNetwork().getImageSize(), importMonitor));
        subsetOfRequestedData = requestedData.flatMap(data -> loader.findSampleIn(data, record));
    }

    EvaluationResult computeResult(BackendSelector backendSelector) {
        EvaluationImages cleanImages = selectImages();
        EvaluationImages images = request.degradation
                .map(degradation ->
                        cleanImages.degradeImages(degradation, record.settings().getSeed()))
                .orElse(cleanImages);
        EngineBackend backend = backendSelector.selectBackend(
                request.engine, Set.of(record.settings().getPrecision()));
        Predictions predictions = new ModelEvaluator(model, request.overrides, this::findTrainingImages)
                .evaluateImages(images, backend, request.archive, monitor);
        warnings.addAll(backend.warnings());
        warnAboutUnknownClasses(images);
        warnAboutContrast();
        if (request.overrides.changesInactiveNoise(record)) {
            warnings.add(
                    "The hidden units have no noise in this evaluation. That needs sigma above 0, and noisePhase always or test");
        }
        warnAboutEngine(backend);
        return new EvaluationResult(
                images,
                predictions,
                readLearningHistory(),
                warnings.stream().map(TextFormats::replaceControlCharacters).toList());
    }

    private EvaluationImages selectImages() {
        if (usesRunImages()) {
            return EvaluationImages.selectRunImages(
                    record.settings(),
                    requireTrainingImages(),
                    request.split == EvaluationSplit.TRAIN ? DataSplit.TRAINING : DataSplit.TEST);
        }
        DataSet data = requestedData.orElseGet(() -> requireTrainingImages().getDataSet());
        // The first release did not store the names of the classes.
        List<String> classNames = record.data().names().isEmpty()
                ? requireTrainingImages().getIdentity().names()
                : record.data().names();
        EvaluationImages images = EvaluationImages.selectDataSetImages(data, request.split, classNames);
        if (request.split != EvaluationSplit.ALL) {
            warnings.add(
                    "%s is not the data that this network was trained on. It contains %s; the split 'all' evaluates every image"
                            .formatted(data.getName(), data.describeContents()));
        }
        if (!data.getRejectedFiles().isEmpty()) {
            warnings.add("%s could not be imported. Run 'data inspect' to list the reasons"
                    .formatted(
                            TextFormats.formatQuantity(data.getRejectedFiles().size(), "file")));
        }
        return images;
    }

    /// Returns whether the images are those that the run was trained or tested on.
    private boolean usesRunImages() {
        return (requestedData.isEmpty() || subsetOfRequestedData.isPresent()) && request.split != EvaluationSplit.ALL;
    }

    /// Returns the learning history of the evaluated images, if they are the training images of a run directory that
    /// has one.
    private Optional<LearningHistory> readLearningHistory() {
        return usesRunImages() && request.split == EvaluationSplit.TRAIN && Files.isDirectory(request.model)
                ? new RunDirectory(request.model).readLearningHistory(record)
                : Optional.empty();
    }

    private Optional<DataSubset> findTrainingImages() {
        return subsetOfRequestedData.or(() -> loader.findSample(request.model, record));
    }

    private DataSubset requireTrainingImages() {
        return findTrainingImages()
                .orElseThrow(() -> new UserFacingException(
                        "The images that %s was trained on (%s) were not found, or have changed. Import them, or pass their path to %s"
                                .formatted(
                                        request.model,
                                        record.data().name(),
                                        requestedData.isEmpty() ? "--data" : "--training-data")));
    }

    private void warnAboutUnknownClasses(EvaluationImages images) {
        List<String> unknownLabels = images.entries().stream()
                .filter(entry -> entry.label() == EvaluationImages.UNKNOWN_LABEL)
                .map(EvaluationImages.Entry::className)
                .toList();
        if (!unknownLabels.isEmpty()) {
            warnings.add(
                    "Not scored: %s of classes that the network lacks (%s). Classes are matched by name, and the network has %s"
                            .formatted(
                                    TextFormats.formatQuantity(unknownLabels.size(), "image"),
                                    abbreviateNames(
                                            unknownLabels.stream().distinct().toList()),
                                    abbreviateNames(images.classNames())));
        }
    }

    private void warnAboutContrast() {
        if (request.degradation.flatMap(PerturbationTest::degradation).equals(Optional.of(Degradation.CONTRAST))
                && !record.settings().getNetwork().imagenetScaling()) {
            warnings.add("This network standardises each image, which reverses any contrast above 0");
        }
    }

    private void warnAboutEngine(EngineBackend backend) {
        record.provenance().reversed().stream()
                .limit(1)
                .map(RunProvenance::engine)
                .filter(engine -> !engine.equals(backend.name()))
                .forEach(engine -> warnings.add(
                        "The run was tested on the %s engine and this evaluation used %s, so rounding may change a few answers"
                                .formatted(engine, backend.name())));
    }

    private static String abbreviateNames(List<String> names) {
        return names.stream().limit(MAX_LISTED_CLASS_COUNT).collect(Collectors.joining(", "))
                + (names.size() > MAX_LISTED_CLASS_COUNT
                        ? " and " + (names.size() - MAX_LISTED_CLASS_COUNT) + " more"
                        : "");
    }
}
