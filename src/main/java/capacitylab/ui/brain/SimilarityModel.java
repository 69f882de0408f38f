package capacitylab.ui.brain;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.ComparisonLabels;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshotReader;
import capacitylab.experiment.store.StudyQueueRepository;
import capacitylab.model.ImagenetWeights;
import capacitylab.platform.AppDirectories;
import capacitylab.report.RsaReport;
import capacitylab.rsa.BootstrapConfig;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.DistanceMetric;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.io.ExternalModelOptions;
import capacitylab.run.RunRecord;
import capacitylab.run.RunResult;
import capacitylab.run.RunStatus;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.BenchIndex;
import capacitylab.ui.state.CancellableTaskModel;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.OpenedRun;
import capacitylab.ui.state.TrainingService;
import capacitylab.worker.WorkerEvent;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/// Holds the networks and the method for the next comparison, and the result of the last one.
public final class SimilarityModel {
    /// A network or study that can be compared.
    ///
    /// @param source the value that [RsaReport#runComparison] accepts for it
    record NetworkChoice(String title, String source) {}

    private static final int MAX_CHOICE_COUNT = 24;

    final ObjectProperty<Optional<NetworkChoice>> firstNetwork = new SimpleObjectProperty<>(Optional.empty());

    /// Empty to compare with an untrained copy of the first network.
    final ObjectProperty<Optional<NetworkChoice>> secondNetwork = new SimpleObjectProperty<>(Optional.empty());

    /// The networks after the first two.
    final ObservableList<NetworkChoice> furtherNetworks = FXCollections.observableArrayList();

    /// Empty for intervals and tests over subjects without resampling.
    final ObjectProperty<Optional<BootstrapConfig.Factor>> bootstrapFactor =
            new SimpleObjectProperty<>(Optional.empty());

    final ExternalModelInputs externalInputs;

    /// The finished runs from the window, newest first.
    final ObservableList<NetworkChoice> runs = FXCollections.observableArrayList();

    final ObservableList<NetworkChoice> studies = FXCollections.observableArrayList();
    final ObjectProperty<DistanceMetric> distance = new SimpleObjectProperty<>(DistanceMetric.CORRELATION);
    final ObjectProperty<CorrelationMethod> method = new SimpleObjectProperty<>(CorrelationMethod.TAU_A);
    final ObjectProperty<Integer> noiseDrawCount = new SimpleObjectProperty<>(0);
    final CancellableTaskModel task = new CancellableTaskModel();
    final ObjectProperty<Optional<RsaReport>> report = new SimpleObjectProperty<>(Optional.empty());
    final ReferenceModel reference;

    /// Whether Compare would first download the ImageNet weights.
    final ObservableValue<Boolean> needsDownload;

    private final AppDirectories home;
    private final DataSetRepository repository;
    private final NotificationModel notifications;

    public SimilarityModel(
            AppDirectories home,
            DataSetRepository repository,
            TrainingService worker,
            NotificationModel notifications,
            InputStore inputStore) {
        this.home = home;
        this.repository = repository;
        this.notifications = notifications;
        reference = new ReferenceModel(home, notifications, inputStore, task);
        inputStore.bind("similarity.distance", distance);
        inputStore.bind("similarity.method", method);
        inputStore.bind("similarity.draws", noiseDrawCount);
        inputStore.bindOptional("similarity.first", NetworkChoice.class, firstNetwork);
        inputStore.bindOptional("similarity.second", NetworkChoice.class, secondNetwork);
        inputStore.bind(
                "similarity.further",
                NetworkChoice[].class,
                () -> furtherNetworks.toArray(NetworkChoice[]::new),
                furtherNetworks::setAll,
                furtherNetworks);
        inputStore.bindOptional("similarity.bootstrap", BootstrapConfig.Factor.class, bootstrapFactor);
        externalInputs = new ExternalModelInputs(inputStore);
        needsDownload = Bindings.createBooleanBinding(
                () -> needsImagenetDownload(listSources()), firstNetwork, secondNetwork, furtherNetworks, task.running);
        worker.addEventListener(event -> {
            if (event instanceof WorkerEvent.ExperimentEnded) {
                reloadChoices();
            }
        });
    }

    /// Opens an RDM file, or a directory of RDM files, as the reference.
    public void openRdms(Path path) {
        reference.openRdms(path);
    }

    /// Selects a finished run's directory or an exported model as the first network.
    public void selectFirstNetwork(Path path) {
        firstNetwork.set(Optional.of(createChoice(path)));
    }

    /// Selects `run` as the first network.
    public void openRun(OpenedRun run) {
        firstNetwork.set(Optional.of(
                new NetworkChoice(run.title(), run.directory().path().toString())));
    }

    static NetworkChoice createChoice(Path path) {
        return new NetworkChoice(DataSetRepository.getTitle(path.toString()), path.toString());
    }

    /// Reloads the lists of finished runs and studies in the background.
    void reloadChoices() {
        var executor = new BackgroundExecutor(notifications::showError);
        executor.runAsync(this::listFinishedRuns, choices -> {
            runs.setAll(choices);
            firstNetwork.set(firstNetwork.get().or(() -> choices.stream().findFirst()));
        });
        var studyRepository = new StudyQueueRepository(home);
        executor.runAsync(
                () -> studyRepository.readEntries(_ -> {}).reversed().stream()
                        .map(studyRepository::getDirectory)
                        .flatMap(SimilarityModel::readStudyChoice)
                        .limit(MAX_CHOICE_COUNT)
                        .toList(),
                studies::setAll);
    }

    void runComparison() {
        var config = new RsaConfig(
                reference.stimuli.get(),
                reference.preview.get().reference().orElseThrow(),
                distance.get(),
                method.get(),
                noiseDrawCount.get());
        Optional<BootstrapConfig> bootstrap = bootstrapFactor
                .get()
                .map(factor -> new BootstrapConfig(
                        factor, BootstrapConfig.DEFAULT_RESAMPLE_COUNT, BootstrapConfig.DEFAULT_SEED));
        ExternalModelOptions externalOptions = externalInputs.createOptions(reference.matching.get());
        List<String> sources = listSources();
        notifications.dismiss();
        task.startTask(
                monitor -> {
                    ImagenetWeights.listMissing(sources, home).forEach(weights -> weights.install(home, monitor));
                    return Optional.of(RsaReport.runComparison(
                            config.withBootstrap(bootstrap),
                            sources,
                            externalOptions,
                            repository,
                            Optional.empty(),
                            monitor));
                },
                report::set,
                notifications::showError);
    }

    private List<String> listSources() {
        return Stream.of(firstNetwork.get().stream(), secondNetwork.get().stream(), furtherNetworks.stream())
                .flatMap(choices -> choices)
                .map(NetworkChoice::source)
                .toList();
    }

    private boolean needsImagenetDownload(List<String> sources) {
        return !ImagenetWeights.listMissing(sources, home).isEmpty();
    }

    private List<NetworkChoice> listFinishedRuns() {
        return new BenchIndex(home)
                .listEntries().reversed().stream()
                        .flatMap(SimilarityModel::listChoices)
                        .limit(MAX_CHOICE_COUNT)
                        .toList();
    }

    private static Stream<NetworkChoice> listChoices(BenchIndex.Entry entry) {
        List<RunRecord> records = tryRead(() -> new ExperimentSnapshotReader(entry.directory()).readSnapshot())
                .flatMap(snapshot -> snapshot.listResults().stream())
                .map(RunResult::record)
                .filter(record -> record.status() == RunStatus.FINISHED)
                .toList();
        List<String> labels =
                ComparisonLabels.createLabels(records.stream().map(List::of).toList());
        return IntStream.range(0, records.size())
                .mapToObj(index -> new NetworkChoice(
                        entry.number() + "  " + labels.get(index),
                        entry.directory()
                                .getRunDirectory(records.get(index).computeId())
                                .path()
                                .toString()));
    }

    private static Stream<NetworkChoice> readStudyChoice(ExperimentDirectory directory) {
        return tryRead(directory::readExperiment)
                .filter(experiment ->
                        experiment.study().filter(StudyType::supportsRsa).isPresent())
                .map(experiment -> new NetworkChoice(
                        experiment.name() + " on " + DataSetRepository.getTitle(experiment.data()),
                        directory.path().toString()));
    }

    /// Returns the result of `reader`, or an empty stream if it fails. The Bench and Studies views report such
    /// errors.
    private static <T> Stream<T> tryRead(Supplier<T> reader) {
        try {
            return Stream.of(reader.get());
        } catch (UserFacingException _) {
            return Stream.empty();
        }
    }
}
