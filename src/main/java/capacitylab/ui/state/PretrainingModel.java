package capacitylab.ui.state;

import capacitylab.experiment.Experiment;
import capacitylab.model.ImagenetWeights;
import capacitylab.model.WeightsSource;
import capacitylab.network.NetworkDefinition;
import capacitylab.platform.AppDirectories;
import capacitylab.settings.Settings;
import capacitylab.settings.WeightInitialisation;
import java.util.EnumSet;
import java.util.List;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.Property;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableSet;

/// Holds the pre-trained weights from which the next runs start, and the initialisations to compare.
public final class PretrainingModel {
    public static final String NONE = "";

    /// The source of the weights as an experiment specifies it, or [#NONE].
    public final StringProperty source = new SimpleStringProperty(NONE);

    public final ObservableSet<WeightInitialisation> initialisations =
            FXCollections.observableSet(EnumSet.allOf(WeightInitialisation.class));
    public final CancellableTaskModel loadTask = new CancellableTaskModel();

    /// Whether the ImageNet weights are selected but not yet downloaded.
    public final BooleanProperty weightsMissing = new SimpleBooleanProperty();

    private final AppDirectories home;
    private final NotificationModel notifications;
    private final Property<NetworkDefinition> network;

    PretrainingModel(AppDirectories home, NotificationModel notifications, Property<NetworkDefinition> network) {
        this.home = home;
        this.notifications = notifications;
        this.network = network;
        source.subscribe(_ -> updateWeightsMissing());
    }

    /// Selects the source of the weights, and sets the network to the one that they belong to. It cancels any load
    /// or download in progress.
    public void selectSource(String selectedSource) {
        if (selectedSource.equals(NONE)) {
            loadTask.cancel();
            source.set(NONE);
            return;
        }
        loadTask.startTask(
                _ -> WeightsSource.findNetwork(selectedSource),
                pretrainedNetwork -> {
                    network.setValue(pretrainedNetwork.orElse(network.getValue().withTransferHead()));
                    source.set(selectedSource);
                },
                notifications::showError);
    }

    /// Downloads and verifies the selected ImageNet weights in the background.
    public void downloadWeights() {
        List<String> sources = List.of(source.get());
        loadTask.startTask(
                monitor -> {
                    ImagenetWeights.listMissing(sources, home).forEach(weights -> weights.install(home, monitor));
                    return "The ImageNet weights are verified and installed";
                },
                message -> {
                    notifications.showMessage(message);
                    updateWeightsMissing();
                },
                notifications::showError);
    }

    /// Returns a copy of `experiment` with the selected weights and initialisations, or with random initialisation
    /// if either is empty.
    Experiment applyTo(Experiment experiment) {
        return source.get().equals(NONE) || initialisations.isEmpty()
                ? experiment.withSetting(Settings.START, WeightInitialisation.RANDOM)
                : experiment.withWeights(source.get()).withValues(Settings.START, List.copyOf(initialisations));
    }

    private void updateWeightsMissing() {
        weightsMissing.set(
                !ImagenetWeights.listMissing(List.of(source.get()), home).isEmpty());
    }
}
