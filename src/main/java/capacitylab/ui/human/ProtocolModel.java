package capacitylab.ui.human;

import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.LabelledImages;
import capacitylab.data.RejectedFile;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.human.Protocol;
import capacitylab.human.ProtocolParameter;
import capacitylab.human.StimulusPool;
import capacitylab.human.TrialSchedule;
import capacitylab.ui.state.BackgroundExecutor;
import capacitylab.ui.state.InputStore;
import capacitylab.ui.state.NotificationModel;
import capacitylab.ui.state.UpdateGuard;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.beans.Observable;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.apache.commons.lang3.StringUtils;

/// Holds and validates the protocol for the next participant.
final class ProtocolModel {
    static final String INPUT_KEY = "human.protocol";
    private static final int MAX_LISTED_FILE_COUNT = 3;

    enum StimulusChoice {
        RANDOM_PIXELS,
        NOVEL_OBJECTS,
        /// Assigns one of the two at random, as the paper did.
        EITHER
    }

    /// The values of the protocol's controls, which need not be valid.
    ///
    /// @param fieldTexts the content of each number's field, by the keyword of its [ProtocolParameter]
    record Inputs(StimulusChoice choice, Protocol.Version version, String keys, Map<String, String> fieldTexts) {}

    /// The trial schedule and the rendered images for one session.
    record PreparedSession(TrialSchedule schedule, List<LabelledThumbnail> images) {}

    final ObjectProperty<StimulusChoice> stimulusChoice = new SimpleObjectProperty<>(StimulusChoice.RANDOM_PIXELS);
    final ObjectProperty<Protocol.Version> version = new SimpleObjectProperty<>(Protocol.Version.CLASSROOM);
    final ObjectProperty<Optional<Path>> objectDirectory = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<StimulusPool> objectPool = new SimpleObjectProperty<>(StimulusPool.ofBuiltInObjects());
    final StringProperty responseKeys = new SimpleStringProperty("zx");
    final StringProperty summary = new SimpleStringProperty("");
    final StringProperty validationError = new SimpleStringProperty("");
    private final Map<ProtocolParameter, StringProperty> fieldTexts = new EnumMap<>(ProtocolParameter.class);
    private final NotificationModel notifications;
    private final BackgroundExecutor loadExecutor;
    private final UpdateGuard updateGuard = new UpdateGuard();

    /// Creates the model, and restores its stored inputs.
    ///
    /// @param loadExecutor loads the object images
    ProtocolModel(NotificationModel notifications, InputStore inputStore, BackgroundExecutor loadExecutor) {
        this.loadExecutor = loadExecutor;
        this.notifications = notifications;
        for (ProtocolParameter parameter : ProtocolParameter.values()) {
            textProperty(parameter).subscribe((_, _) -> {
                if (!updateGuard.isUpdating()) {
                    version.set(Protocol.Version.CUSTOM);
                    validateProtocol();
                }
            });
        }
        Stream.<ObservableValue<?>>of(stimulusChoice, version, objectPool, responseKeys)
                .forEach(input -> input.subscribe((_, _) -> fillFields()));
        fillFields();
        inputStore.bind(
                INPUT_KEY,
                Inputs.class,
                this::getInputs,
                this::setInputs,
                Stream.<Observable>concat(
                                Stream.of(stimulusChoice, version, responseKeys), fieldTexts.values().stream())
                        .toArray(Observable[]::new));
        inputStore.bind(
                "human.objects",
                String.class,
                () -> objectDirectory.get().map(Path::toString).orElse(""),
                path -> selectObjectDirectory(
                        Optional.of(path).filter(text -> !text.isEmpty()).map(Path::of)),
                objectDirectory);
    }

    Inputs getInputs() {
        return new Inputs(
                stimulusChoice.get(),
                version.get(),
                responseKeys.get(),
                Stream.of(ProtocolParameter.values())
                        .collect(Collectors.toMap(
                                ProtocolParameter::getKeyword,
                                parameter -> textProperty(parameter).get())));
    }

    private void setInputs(Inputs inputs) {
        stimulusChoice.set(inputs.choice());
        responseKeys.set(inputs.keys());
        version.set(inputs.version());
        if (inputs.version() == Protocol.Version.CUSTOM) {
            fieldTexts.forEach((parameter, text) ->
                    text.set(inputs.fieldTexts().getOrDefault(parameter.getKeyword(), text.get())));
        }
    }

    StringProperty textProperty(ProtocolParameter parameter) {
        return fieldTexts.computeIfAbsent(parameter, _ -> new SimpleStringProperty(""));
    }

    /// Copies the numeric parameters of `protocol`, and selects random pixels.
    void loadProtocol(Protocol protocol) {
        stimulusChoice.set(StimulusChoice.RANDOM_PIXELS);
        version.set(Protocol.Version.CUSTOM);
        protocol.parameters()
                .forEach((parameter, value) -> textProperty(parameter).set(String.valueOf(value)));
    }

    /// Loads the object images in the background, and discards the result of any earlier call that is still loading.
    ///
    /// @param directory the directory of images; empty for the built-in objects
    void selectObjectDirectory(Optional<Path> directory) {
        loadExecutor.runLatest(
                () -> directory.map(StimulusPool::loadDirectory).orElseGet(StimulusPool::ofBuiltInObjects), pool -> {
                    objectDirectory.set(directory);
                    objectPool.set(pool);
                    reportSkippedFiles(pool.getSkippedFiles());
                });
    }

    private void reportSkippedFiles(List<RejectedFile> skippedFiles) {
        if (!skippedFiles.isEmpty()) {
            notifications.showError(skippedFiles.stream()
                    .limit(MAX_LISTED_FILE_COUNT)
                    .map(skipped -> skipped.file() + " (" + skipped.reason() + ")")
                    .collect(Collectors.joining(
                            ", ",
                            "The objects omit " + TextFormats.formatQuantity(skippedFiles.size(), "file") + ": ",
                            skippedFiles.size() > MAX_LISTED_FILE_COUNT ? ", …" : "")));
        }
    }

    /// Returns a task that prepares a session for a new participant. The task renders the images, which is slow,
    /// so run it on a background thread.
    Supplier<PreparedSession> createPreparationTask(double screenScale) {
        List<StimulusPool> pools = getStimulusPools();
        StimulusPool pool = pools.get(new SecureRandom().nextInt(pools.size()));
        TrialSchedule schedule = TrialSchedule.createWithRandomId(createProtocol(pool));
        return () -> {
            LabelledImages images = pool.sampleImages(
                    schedule, (int) Math.round(screenScale * schedule.protocol().getValue(ProtocolParameter.SIZE_PX)));
            return new PreparedSession(
                    schedule,
                    IntStream.range(0, images.getImageCount())
                            .mapToObj(i -> LabelledThumbnail.readImage(images, i, List.of("", "")))
                            .toList());
        };
    }

    private List<StimulusPool> getStimulusPools() {
        return switch (stimulusChoice.get()) {
            case RANDOM_PIXELS -> List.of(StimulusPool.ofRandomPixels());
            case NOVEL_OBJECTS -> List.of(objectPool.get());
            case EITHER -> List.of(StimulusPool.ofRandomPixels(), objectPool.get());
        };
    }

    private Protocol createProtocol(StimulusPool pool) {
        Map<ProtocolParameter, Integer> parameters = switch (version.get()) {
            case PAPER -> Protocol.createPaperProtocol(pool.getName()).parameters();
            case CLASSROOM -> Protocol.createClassroomProtocol(pool.getName()).parameters();
            case CUSTOM ->
                Stream.of(ProtocolParameter.values())
                        .collect(Collectors.toMap(
                                parameter -> parameter,
                                parameter -> TextFormats.parseInteger(
                                        parameter.getTitle(),
                                        textProperty(parameter).get())));
        };
        var protocol = new Protocol(
                pool.getName(), responseKeys.get().toLowerCase(Locale.ROOT).replaceAll("[ ,]", ""), parameters);
        pool.requireEnoughImages(protocol);
        return protocol;
    }

    private void fillFields() {
        if (version.get() != Protocol.Version.CUSTOM) {
            String poolName = getStimulusPools().getFirst().getName();
            Protocol defaultProtocol = version.get() == Protocol.Version.PAPER
                    ? Protocol.createPaperProtocol(poolName)
                    : Protocol.createClassroomProtocol(poolName);
            updateGuard.runUpdate(() -> defaultProtocol
                    .parameters()
                    .forEach((parameter, value) -> textProperty(parameter).set(String.valueOf(value))));
        }
        validateProtocol();
    }

    private void validateProtocol() {
        try {
            List<Protocol> protocols =
                    getStimulusPools().stream().map(this::createProtocol).toList();
            summary.set(StringUtils.capitalize(protocols.getFirst().getVersion().getTitle()) + ": "
                    + protocols.stream()
                            .map(protocol -> protocol.getTrialCount() + " trials, about "
                                    + TextFormats.formatApproximateDuration(protocol.estimateDurationSeconds()))
                            .distinct()
                            .collect(Collectors.joining(", or ")));
            validationError.set("");
        } catch (UserFacingException e) {
            validationError.set(UserFacingException.describeError(e));
        }
    }
}
