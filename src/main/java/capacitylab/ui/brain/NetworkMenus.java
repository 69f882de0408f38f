package capacitylab.ui.brain;

import capacitylab.model.ImagenetWeights;
import capacitylab.rsa.io.ExternalModelReader;
import capacitylab.ui.brain.SimilarityModel.NetworkChoice;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.state.FilePicker;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;

/// Creates the menus that select the networks of a comparison.
record NetworkMenus(SimilarityModel model, FilePicker picker) {
    MenuButton createFirstMenu() {
        return createMenu(
                "first-network",
                model.firstNetwork.map(
                        choice -> choice.map(NetworkChoice::title).orElse("Choose one")),
                List::of,
                choice -> model.firstNetwork.set(Optional.of(choice)));
    }

    MenuButton createSecondMenu() {
        return createMenu(
                "second-network",
                Bindings.createStringBinding(
                        () -> model.secondNetwork
                                .get()
                                .map(NetworkChoice::title)
                                .orElse(describeDefaultComparison()),
                        model.firstNetwork,
                        model.secondNetwork,
                        model.furtherNetworks),
                () -> List.of(ControlFactory.createMenuItem(
                        "Its untrained copy, or none", () -> model.secondNetwork.set(Optional.empty()))),
                choice -> model.secondNetwork.set(Optional.of(choice)));
    }

    /// Returns a menu that appends a network to the comparison, or removes an appended one.
    MenuButton createFurtherMenu() {
        return createMenu(
                "further-networks",
                Bindings.createStringBinding(
                        () -> model.furtherNetworks.isEmpty()
                                ? "Add a network"
                                : model.furtherNetworks.stream()
                                        .map(NetworkChoice::title)
                                        .collect(Collectors.joining(", ")),
                        model.furtherNetworks),
                () -> model.furtherNetworks.stream()
                        .map(choice -> ControlFactory.createMenuItem(
                                "Remove " + choice.title(), () -> model.furtherNetworks.remove(choice)))
                        .toList(),
                model.furtherNetworks::add);
    }

    /// Returns what the first network is tested against if no second one is selected.
    private String describeDefaultComparison() {
        boolean isExternalFile = model.firstNetwork
                .get()
                .filter(choice -> ExternalModelReader.hasModelExtension(Path.of(choice.source())))
                .isPresent();
        return isExternalFile || !model.furtherNetworks.isEmpty() ? "None" : "Its untrained copy";
    }

    private MenuButton createMenu(
            String id,
            ObservableValue<String> text,
            Supplier<List<MenuItem>> leadingItems,
            Consumer<NetworkChoice> selectChoice) {
        MenuButton menu = ControlFactory.createMenuButton(id, text);
        Runnable updateItems = () -> {
            var items = new ArrayList<>(leadingItems.get());
            Stream.concat(model.studies.stream(), model.runs.stream())
                    .forEach(choice -> items.add(
                            ControlFactory.createMenuItem(choice.title(), () -> selectChoice.accept(choice))));
            if (!items.isEmpty()) {
                items.add(new SeparatorMenuItem());
            }
            items.addAll(createSourceItems(selectChoice));
            menu.getItems().setAll(items);
        };
        Stream.of(model.runs, model.studies, model.furtherNetworks).forEach(list -> list.subscribe(updateItems));
        updateItems.run();
        return menu;
    }

    private List<MenuItem> createSourceItems(Consumer<NetworkChoice> selectChoice) {
        Consumer<Optional<Path>> selectPath =
                path -> path.map(SimilarityModel::createChoice).ifPresent(selectChoice);
        return Stream.concat(
                        Stream.of(ImagenetWeights.values())
                                .map(weights -> ControlFactory.createMenuItem(
                                        weights.getTitle() + " (" + weights.formatDownloadSize() + ", once)",
                                        () -> selectChoice.accept(
                                                new NetworkChoice(weights.getTitle(), weights.getSource())))),
                        Stream.of(
                                ControlFactory.createMenuItem(
                                        "An exported model…",
                                        () -> selectPath.accept(picker.chooseFile("Choose a safetensors file"))),
                                ControlFactory.createMenuItem(
                                        "A run's or a study's directory…",
                                        () -> selectPath.accept(
                                                picker.chooseDirectory("Choose a run's or a study's directory"))),
                                ControlFactory.createMenuItem(
                                        "Activations or RDMs in a file…",
                                        () -> selectPath.accept(
                                                picker.chooseFile("Choose a NumPy, MAT, HDF5 or CSV file"))),
                                ControlFactory.createMenuItem(
                                        "Activations or RDMs in a directory…",
                                        () -> selectPath.accept(picker.chooseDirectory(
                                                "Choose a directory with a file for each layer")))))
                .toList();
    }
}
