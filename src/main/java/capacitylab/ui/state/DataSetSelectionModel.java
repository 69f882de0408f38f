package capacitylab.ui.state;

import capacitylab.data.DataSet;
import capacitylab.data.cifar.Cifar10;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.task.TaskMonitor;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/// Holds the selected data set, which all views share, and downloads and imports others.
public final class DataSetSelectionModel {
    public final StringProperty source = new SimpleStringProperty(DataSetRepository.BUILT_IN);
    public final ObservableList<String> sources =
            FXCollections.observableArrayList(DataSetRepository.BUILT_IN, DataSetRepository.CIFAR_10);

    /// The open data set. It is empty while the selected one is loading or missing; no other is substituted.
    public final ObjectProperty<Optional<DataSet>> dataSet = new SimpleObjectProperty<>(Optional.empty());

    /// A summary of the data set's contents, or the reason why it is not open.
    public final StringProperty status = new SimpleStringProperty("Loading the images…");

    /// Whether CIFAR-10 is selected but missing, damaged or incomplete, so that its download should be offered.
    public final BooleanProperty cifarIncomplete = new SimpleBooleanProperty();

    /// The running download or import.
    public final CancellableTaskModel installTask = new CancellableTaskModel();

    /// The task that opens the data set. A directory that has changed is decoded again.
    public final CancellableTaskModel openTask = new CancellableTaskModel();

    private final DataSetRepository repository;
    private final NotificationModel notifications;

    public DataSetSelectionModel(DataSetRepository repository, NotificationModel notifications) {
        this.repository = repository;
        this.notifications = notifications;
        source.subscribe((_, selectedSource) -> {
            // An experiment may name data that was never imported, and a combo box shows only one of its items.
            if (!sources.contains(selectedSource)) {
                sources.add(selectedSource);
            }
            openSelectedDataSet();
        });
        openTask.running.subscribe(
                (_, running) -> status.set(running ? "Loading the images…" : "Not loaded. Choose it again"));
    }

    public DataSetRepository getRepository() {
        return repository;
    }

    /// Opens the selected data set and lists the imported ones, in the background.
    public void loadSources() {
        openSelectedDataSet();
        new BackgroundExecutor(notifications::showError)
                .runAsync(
                        repository::listSources,
                        knownSources -> knownSources.stream()
                                .filter(knownSource -> !sources.contains(knownSource))
                                .forEach(sources::add));
    }

    /// Downloads and installs CIFAR-10 in the background, and then reopens the selected data set.
    public void downloadCifar() {
        installCifar(repository::downloadCifar);
    }

    /// Installs CIFAR-10 from the archive or directory at `path`, in the background.
    public void importCifar(Path path) {
        installCifar(_ -> repository.importCifar(path));
    }

    /// Imports a directory of photographs or CIFAR-100 from `path`, adds it to the list and selects it.
    public void importDataSet(Path path) {
        notifications.dismiss();
        String importedSource = path.toAbsolutePath().normalize().toString();
        installTask.startTask(
                monitor -> {
                    DataSet data = repository.openDataSet(importedSource, DataSet.DEFAULT_SHAPE.width(), monitor);
                    repository.addSource(importedSource);
                    return data;
                },
                data -> {
                    notifications.showMessage("Imported " + data.getName() + ": " + data.describeContents());
                    source.set(importedSource);
                    openTask.cancel();
                    setDataSet(data);
                },
                notifications::showError);
    }

    /// Removes the selected import from the list, and selects the built-in data set.
    public void removeSelectedImport() {
        String removedSource = source.get();
        source.set(DataSetRepository.BUILT_IN);
        new BackgroundExecutor(notifications::showError)
                .runAsync(
                        () -> {
                            repository.removeSource(removedSource);
                            return removedSource;
                        },
                        sources::remove);
    }

    private void openSelectedDataSet() {
        String selectedSource = source.get();
        dataSet.set(Optional.empty());
        cifarIncomplete.set(false);
        openTask.startTask(
                monitor -> repository.openDataSet(selectedSource, DataSet.DEFAULT_SHAPE.width(), monitor),
                this::setDataSet,
                error -> {
                    cifarIncomplete.set(selectedSource.equals(DataSetRepository.CIFAR_10));
                    status.set(
                            cifarIncomplete.get() && !repository.hasCifar()
                                    ? "CIFAR-10 is not on this computer yet"
                                    : UserFacingException.describeError(error));
                });
    }

    private void setDataSet(DataSet data) {
        status.set(data.describeContents());
        dataSet.set(Optional.of(data));
        cifarIncomplete.set(source.get().equals(DataSetRepository.CIFAR_10)
                && data instanceof Cifar10 cifar
                && !cifar.isComplete());
    }

    private void installCifar(Consumer<TaskMonitor> installer) {
        notifications.dismiss();
        installTask.startTask(
                monitor -> {
                    installer.accept(monitor);
                    return "CIFAR-10 is verified and installed";
                },
                message -> {
                    notifications.showMessage(message);
                    openSelectedDataSet();
                },
                notifications::showError);
    }
}
