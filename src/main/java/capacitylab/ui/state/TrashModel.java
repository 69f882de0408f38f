package capacitylab.ui.state;

import java.nio.file.Path;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;

/// Changes a [Trash] in the background, and tracks whether it holds an experiment to restore.
public final class TrashModel {
    private final BooleanProperty isEmpty = new SimpleBooleanProperty(true);
    private final Trash trash;
    private final BackgroundExecutor diskExecutor;

    /// @param diskExecutor a serial executor, which also makes every other change to `sourceDirectory`
    public TrashModel(Path sourceDirectory, BackgroundExecutor diskExecutor) {
        trash = new Trash(sourceDirectory);
        this.diskExecutor = diskExecutor;
    }

    /// Returns whether there is nothing to restore. It is true until the first change or purge has ended.
    public ReadOnlyBooleanProperty emptyProperty() {
        return isEmpty;
    }

    /// Permanently deletes the expired experiments, in the background.
    public void purgeExpired() {
        applyChange(
                currentTrash -> {
                    currentTrash.purgeExpired(Instant.now());
                    return currentTrash;
                },
                _ -> {});
    }

    /// Calls `change` in the background, and passes its result to `onSuccess` on the JavaFX thread.
    public <T> void applyChange(Function<Trash, T> change, Consumer<T> onSuccess) {
        diskExecutor.runAsync(() -> change.apply(trash), onSuccess);
        diskExecutor.runAsync(trash::isEmpty, isEmpty::set);
    }
}
