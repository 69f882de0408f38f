package capacitylab.ui.brain;

import capacitylab.data.diet.DietBuilder;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.diet.NounVocabulary;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.Experiment;
import capacitylab.format.TextFormats;
import capacitylab.settings.Settings;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.CancellableTaskModel;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/// Holds the state of the diet builder: the data source, the nouns, and the category of each class.
public final class DietModel {
    record DietPair(DietDefinition diet, DietDefinition control) {}

    final StringProperty source;

    /// The control diet's data source; empty to use the diet's.
    final ObjectProperty<Optional<String>> controlSource = new SimpleObjectProperty<>(Optional.empty());

    final ObjectProperty<Optional<Path>> ratingsFile = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<Optional<Path>> wordListFile = new SimpleObjectProperty<>(Optional.empty());
    final StringProperty nounCount = new SimpleStringProperty(String.valueOf(NounVocabulary.DEFAULT_NOUN_COUNT));
    final StringProperty minImageCount = new SimpleStringProperty(String.valueOf(DietBuilder.DEFAULT.minImageCount()));
    final StringProperty maxImageCount = new SimpleStringProperty(String.valueOf(DietBuilder.DEFAULT.maxImageCount()));
    final StringProperty seed = new SimpleStringProperty("1");
    final BooleanProperty byFrequency = new SimpleBooleanProperty();
    final ObservableList<DietBuilder.Assignment> assignments = FXCollections.observableArrayList();
    final ObjectProperty<Optional<DietPair>> dietPair = new SimpleObjectProperty<>(Optional.empty());
    final StringProperty validationError = new SimpleStringProperty("");
    final CancellableTaskModel matchTask = new CancellableTaskModel();
    private final DataSetRepository repository;
    private final NotificationModel notifications;
    private final Map<String, Map<String, Integer>> imageCountsBySource = new ConcurrentHashMap<>();

    /// The categories that the user entered, keyed by class name. They are kept when the nouns change.
    private final Map<String, String> categoryOverrides = new HashMap<>();

    private Optional<CategoryMatch> categoryMatch = Optional.empty();

    private record CategoryOverrides(Map<String, String> categoryByClass) {}

    private record CategoryMatch(
            String source, String controlSource, NounVocabulary nouns, List<DietBuilder.Assignment> assignments) {}

    /// Creates the model, restores its stored inputs, and starts matching classes to categories in the background.
    ///
    /// @param initialSource the data source to use if none is stored
    public DietModel(
            String initialSource,
            DataSetRepository repository,
            NotificationModel notifications,
            InputStore inputStore) {
        this.repository = repository;
        this.notifications = notifications;
        source = new SimpleStringProperty(initialSource);
        bindInputs(inputStore);
        source.subscribe((_, _) -> categoryOverrides.clear());
        Stream.<ObservableValue<?>>of(source, controlSource, ratingsFile, wordListFile, nounCount)
                .forEach(input -> input.subscribe((_, _) -> matchCategories()));
        Stream.<ObservableValue<?>>of(minImageCount, maxImageCount, seed, byFrequency)
                .forEach(input -> input.subscribe((_, _) -> buildDiets()));
        matchCategories();
    }

    /// Restores the inputs of the previous session, and saves them whenever they change.
    private void bindInputs(InputStore inputStore) {
        inputStore.bind("diet.source", source);
        inputStore.bind("diet.count", nounCount);
        inputStore.bind("diet.least", minImageCount);
        inputStore.bind("diet.most", maxImageCount);
        inputStore.bind("diet.seed", seed);
        inputStore.bind("diet.byFrequency", byFrequency);
        inputStore.bindOptional("diet.controlSource", String.class, controlSource);
        inputStore.bindOptional("diet.table", Path.class, ratingsFile);
        inputStore.bindOptional("diet.list", Path.class, wordListFile);
        inputStore.bind(
                "diet.edits",
                CategoryOverrides.class,
                () -> new CategoryOverrides(Map.copyOf(categoryOverrides)),
                saved -> categoryOverrides.putAll(saved.categoryByClass()),
                assignments);
    }

    void assignCategory(int rowIndex, String category) {
        DietBuilder.Assignment assignment = assignments.get(rowIndex).withCategory(category);
        categoryOverrides.put(assignment.className(), assignment.category());
        assignments.set(rowIndex, assignment);
        buildDiets();
    }

    /// Saves the diet and its control in `directory`, in the background.
    ///
    /// @param onSaved receives a quick study that trains on both diets
    void saveDiets(Path directory, Consumer<Experiment> onSaved) {
        DietPair diets = dietPair.get().orElseThrow();
        new BackgroundExecutor(notifications::showError)
                .runAsync(
                        () -> {
                            DietBuilder.saveDiets(diets.diet, diets.control, directory);
                            return Experiment.load("diets-quick")
                                    .withValues(
                                            Settings.DIET,
                                            List.of(
                                                    directory
                                                            .resolve(DietBuilder.DIET_FILE_NAME)
                                                            .toString(),
                                                    directory
                                                            .resolve(DietBuilder.CONTROL_FILE_NAME)
                                                            .toString()))
                                    .withSetting(
                                            Settings.IMAGES_PER_CLASS,
                                            diets.diet.countImages()
                                                    / diets.diet.categories().size());
                        },
                        study -> {
                            onSaved.accept(study);
                            notifications.showMessage("Saved " + DietBuilder.DIET_FILE_NAME + " and "
                                    + DietBuilder.CONTROL_FILE_NAME + " in " + directory
                                    + ". This study trains on them");
                        });
    }

    private void matchCategories() {
        String dataSource = source.get();
        String controlDataSource = controlSource.get().orElse(dataSource);
        Optional<Path> ratingsPath = ratingsFile.get();
        Optional<Path> wordListPath = wordListFile.get();
        String nounCountText = nounCount.get();
        categoryMatch = Optional.empty();
        dietPair.set(Optional.empty());
        validationError.set("");
        matchTask.startTask(
                monitor -> {
                    Stream.of(dataSource, controlDataSource)
                            .filter(item -> !imageCountsBySource.containsKey(item))
                            .forEach(item -> imageCountsBySource.put(
                                    item, repository.countImagesByClass(item, monitor.token())));
                    Map<String, Integer> imageCountsByClass =
                            Objects.requireNonNull(imageCountsBySource.get(dataSource));
                    NounVocabulary nouns = NounVocabulary.readVocabulary(
                                    ratingsPath,
                                    wordListPath,
                                    TextFormats.parseInteger("The number of nouns", nounCountText))
                            .orElseGet(() -> NounVocabulary.fromClassNames(imageCountsByClass.keySet()));
                    return new CategoryMatch(
                            dataSource,
                            controlDataSource,
                            nouns,
                            DietBuilder.assignCategories(imageCountsByClass, nouns));
                },
                match -> {
                    categoryMatch = Optional.of(match);
                    assignments.setAll(match.assignments.stream()
                            .map(item -> item.withCategory(
                                    categoryOverrides.getOrDefault(item.className(), item.category())))
                            .toList());
                    buildDiets();
                },
                error -> validationError.set(UserFacingException.describeError(error)));
    }

    private void buildDiets() {
        categoryMatch.ifPresent(match -> {
            try {
                DietDefinition diet = new DietBuilder(
                                TextFormats.parseInteger("The minimum number of images", minImageCount.get()),
                                TextFormats.parseInteger("The maximum number of images", maxImageCount.get()),
                                byFrequency.get())
                        .buildDiet(match.source, assignments, match.nouns);
                dietPair.set(Optional.of(new DietPair(
                        diet,
                        DietBuilder.buildControl(
                                diet,
                                match.controlSource,
                                Objects.requireNonNull(imageCountsBySource.get(match.controlSource)),
                                TextFormats.parseInteger("The seed", seed.get())))));
                validationError.set("");
            } catch (UserFacingException e) {
                dietPair.set(Optional.empty());
                validationError.set(UserFacingException.describeError(e));
            }
        });
    }
}
