package capacitylab.ui.state;

import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.io.json.JsonFiles;
import capacitylab.network.NetworkDefinition;
import capacitylab.platform.AppDirectories;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Locale;
import java.util.Optional;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import tools.jackson.databind.node.ObjectNode;

/// Holds the networks that the user has saved as presets, with one file for each in the home directory.
public final class SavedNetworksModel {
    public final ObservableList<NetworkDefinition> networks = FXCollections.observableArrayList();
    private final Path directory;
    private final NotificationModel notifications;

    public SavedNetworksModel(AppDirectories home, NotificationModel notifications) {
        directory = home.root().resolve("networks");
        this.notifications = notifications;
    }

    /// Loads the saved networks in the background. An unreadable file is reported, and the others still load.
    public void loadNetworks() {
        var errors = new ArrayList<String>();
        new BackgroundExecutor(notifications::showError)
                .runAsync(() -> JsonFiles.readAll(directory, NetworkDefinition.class, errors::add), loadedNetworks -> {
                    networks.setAll(loadedNetworks);
                    errors.stream()
                            .findFirst()
                            .ifPresent(
                                    error -> notifications.showError("A saved network could not be opened. " + error));
                });
    }

    public Optional<NetworkDefinition> findByName(String name) {
        return networks.stream().filter(network -> network.name().equals(name)).findFirst();
    }

    /// Returns the network that saving under `name` would overwrite.
    public Optional<NetworkDefinition> findConflictingNetwork(String name) {
        return networks.stream()
                .filter(network -> resolvePath(network.name()).equals(resolvePath(name)))
                .findFirst();
    }

    /// Saves `network` in the background, and reloads the list.
    ///
    /// @throws UserFacingException if its name is that of a built-in preset
    public void saveNetwork(NetworkDefinition network) {
        String lowerCaseName = network.name().toLowerCase(Locale.ROOT);
        if (NetworkDefinition.PRESETS.presetNames().contains(lowerCaseName)
                || Experiment.listPresets().contains(lowerCaseName)) {
            throw new UserFacingException(network.name() + " is the name of a built-in preset. Choose another");
        }
        Path file = resolvePath(network.name());
        boolean isListed = findConflictingNetwork(network.name()).isPresent();
        new BackgroundExecutor(notifications::showError)
                .runAsync(
                        () -> {
                            if (!isListed && Files.exists(file)) {
                                throw new UserFacingException(file + " already exists. Choose another name");
                            }
                            ObjectNode tree =
                                    JsonFiles.MAPPER.createObjectNode().put("format", JsonFiles.FORMAT_VERSION);
                            JsonFiles.write(file, tree.setAll(JsonFiles.MAPPER.<ObjectNode>valueToTree(network)));
                            return file;
                        },
                        savedFile -> {
                            notifications.showMessage("Saved " + savedFile);
                            loadNetworks();
                        });
    }

    private Path resolvePath(String name) {
        return directory.resolve(name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]+", "-") + ".json");
    }
}
