package capacitylab.ui.state;

import capacitylab.error.UserFacingException;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.animation.PauseTransition;
import javafx.beans.Observable;
import javafx.beans.property.Property;
import javafx.util.Duration;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.node.ObjectNode;

/// Persists the views' inputs in `inputs.json`, and restores each when its model binds it.
///
/// Only values that changed are written, so an input that was never edited follows the current default, and two
/// windows overwrite each other only for a key that both edited. Call every method on the JavaFX thread.
public final class InputStore {
    /// The key of the data set that all views share.
    public static final String DATA_KEY = "data";

    private static final Duration SAVE_DELAY = Duration.millis(500);

    /// Rejects a record with a missing or null component.
    private static final ObjectReader STRICT_READER =
            JsonFiles.MAPPER.reader().with(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES);

    private record Binding(Supplier<JsonNode> getter, Consumer<JsonNode> setter) {}

    private final Path file;
    private final NotificationModel notifications;
    private final BackgroundExecutor writeExecutor;
    private final ObjectNode storedValues;
    private final Map<String, Binding> bindings = new HashMap<>();

    /// Each bound key's value when it was last restored or queued for writing.
    private final Map<String, JsonNode> lastValues = new HashMap<>();

    /// The user's value of each suspended key, in the order of suspension.
    private final Map<String, JsonNode> suspendedValues = new LinkedHashMap<>();

    private final Map<String, JsonNode> unwrittenValues = new ConcurrentHashMap<>();
    private final PauseTransition saveTimer = new PauseTransition(SAVE_DELAY);
    private boolean closed;

    /// Reads `inputs.json` from `home`. An unreadable file is reported, and treated as empty.
    public InputStore(AppDirectories home, NotificationModel notifications) {
        file = home.root().resolve("inputs.json");
        this.notifications = notifications;
        writeExecutor = BackgroundExecutor.createSerial(notifications::showError);
        storedValues = readValues(error -> notifications.showError("The inputs could not be restored. " + error));
        saveTimer.setOnFinished(_ -> {
            collectChanges();
            writeExecutor.runAsync(this::writeChanges, _ -> {});
        });
    }

    /// Binds a property whose value is never null and has no type parameter: a string, number, boolean, enum or record.
    public <T> void bind(String key, Property<T> property) {
        T value = property.getValue();
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        bind(key, JsonFiles.MAPPER.constructType(type), property::getValue, property::setValue, property);
    }

    /// Binds a property that holds an optional value of `type`.
    public <T> void bindOptional(String key, Class<T> type, Property<Optional<T>> property) {
        JavaType optionalType = JsonFiles.MAPPER.getTypeFactory().constructParametricType(Optional.class, type);
        bind(key, optionalType, property::getValue, property::setValue, property);
    }

    /// Binds `key` to a getter and a setter, and calls `setter` immediately if a value is stored. A value that
    /// cannot be parsed is reported, and the default is kept.
    ///
    /// @param dependencies invalidated whenever the result of `getter` may have changed
    public <T> void bind(
            String key, Class<T> type, Supplier<T> getter, Consumer<T> setter, Observable... dependencies) {
        bind(key, JsonFiles.MAPPER.constructType(type), getter, setter, dependencies);
    }

    /// Records the current values of `keys`, and stops saving them until [#restoreSuspended]. A key that is already
    /// suspended keeps its recorded value.
    public void suspend(String... keys) {
        saveTimer.playFromStart();
        collectChanges();
        for (String key : keys) {
            suspendedValues.putIfAbsent(key, Objects.requireNonNull(lastValues.get(key), key));
        }
    }

    /// Sets every suspended key to its recorded value, and resumes saving it.
    public void restoreSuspended() {
        suspendedValues.forEach(
                (key, value) -> Objects.requireNonNull(bindings.get(key)).setter.accept(value));
        suspendedValues.clear();
        collectChanges();
    }

    /// Writes pending changes before it returns. Later changes are not saved.
    public void close() {
        saveTimer.stop();
        collectChanges();
        closed = true;
        try {
            writeChanges();
        } catch (UserFacingException e) {
            System.err.println(UserFacingException.describeError(e));
        }
    }

    private <T> void bind(
            String key, JavaType type, Supplier<T> getter, Consumer<T> setter, Observable... dependencies) {
        var binding = new Binding(
                () -> JsonFiles.MAPPER.valueToTree(getter.get()),
                value -> setter.accept(
                        JsonFiles.requireField(key, STRICT_READER.forType(type).<T>readValue(value))));
        if (storedValues.has(key)) {
            try {
                binding.setter.accept(storedValues.required(key));
            } catch (JacksonException | UserFacingException _) {
                notifications.showError("The entry '%s' of %s is invalid, so its default is used".formatted(key, file));
            }
        }
        bindings.put(key, binding);
        lastValues.put(key, binding.getter.get());
        for (Observable dependency : dependencies) {
            dependency.subscribe(saveTimer::playFromStart);
        }
    }

    private void collectChanges() {
        bindings.forEach((key, binding) -> {
            if (!closed && !suspendedValues.containsKey(key)) {
                JsonNode value = binding.getter.get();
                if (!value.equals(lastValues.put(key, value))) {
                    unwrittenValues.put(key, value);
                }
            }
        });
    }

    /// Merges the pending changes into the file. They stay pending if the write fails.
    private synchronized Path writeChanges() {
        Map<String, JsonNode> changes = Map.copyOf(unwrittenValues);
        if (!changes.isEmpty()) {
            JsonFiles.write(file, readValues(_ -> {}).setAll(changes));
            changes.forEach(unwrittenValues::remove);
        }
        return file;
    }

    private ObjectNode readValues(Consumer<String> errorListener) {
        try {
            if (Files.exists(file)) {
                return JsonFiles.read(file, ObjectNode.class);
            }
        } catch (UserFacingException e) {
            errorListener.accept(UserFacingException.describeError(e));
        }
        return JsonFiles.MAPPER.createObjectNode().put("format", JsonFiles.FORMAT_VERSION);
    }
}
