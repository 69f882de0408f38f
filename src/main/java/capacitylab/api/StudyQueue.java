package capacitylab.api;

import capacitylab.experiment.store.StudyQueueRepository.Entry;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/// Decides which of the listed studies trains next. Queued studies train one at a time, in the order in which they
/// were added. A study is identified by its entry's name.
///
/// This class does no I/O and is not thread-safe. It serves the window, and is not part of the public API.
public final class StudyQueue {
    /// Starts, stops and stores studies on behalf of the queue.
    public interface Listener {
        /// Called when a study joins or leaves the queue, so that `entry` can be stored.
        void onEntryChanged(Entry entry);

        /// Called when a study is to start training. [StudyQueue#finishActiveStudy] must follow when it has ended.
        void onStudyStarted(Entry entry);

        /// Called when the active study is to stop at a checkpoint.
        void onStopRequested();

        /// Called when a study is no longer active, before the next one starts.
        void onStudyEnded(Entry entry);
    }

    private final Listener listener;
    private final Map<String, Entry> entriesByName = new LinkedHashMap<>();
    private Optional<String> activeName = Optional.empty();
    private Optional<String> priorityName = Optional.empty();

    /// Whether a stop has been requested for the active study, in which case it may end before it is done.
    private boolean isStopping;

    private boolean isClosed;

    public StudyQueue(Listener listener) {
        this.listener = listener;
    }

    /// Appends `entry` unless it is already listed. It does not start before [#startNextStudy].
    public void addStudy(Entry entry) {
        entriesByName.putIfAbsent(entry.name(), entry);
    }

    /// Removes a study that is neither queued nor active.
    public void removeStudy(String name) {
        entriesByName.remove(name);
    }

    /// Starts the prioritised study or else the first queued one, unless a study is active.
    public void startNextStudy() {
        if (activeName.isEmpty() && !isClosed) {
            Optional<Entry> next = Stream.concat(
                            priorityName.stream().map(this::getEntry), entriesByName.values().stream())
                    .filter(Entry::queued)
                    .findFirst();
            activeName = next.map(Entry::name);
            next.ifPresent(listener::onStudyStarted);
        }
    }

    /// Makes a queued study the next to train, until it leaves the queue. The active study stops at a checkpoint and
    /// stays queued.
    public void prioritiseStudy(String name) {
        if (getEntry(name).queued()) {
            priorityName = Optional.of(name);
            if (activeName.isPresent() && !activeName.equals(priorityName)) {
                stopActiveStudy();
            }
        }
    }

    /// Queues a study again, at its original position.
    public void resumeStudy(String name) {
        setQueued(name, true);
        startNextStudy();
    }

    /// Queues a study whose experiment has changed. If it is active, it stops at a checkpoint and then starts again.
    public void restartStudy(String name) {
        if (activeName.equals(Optional.of(name))) {
            setQueued(name, true);
            stopActiveStudy();
        } else {
            resumeStudy(name);
        }
    }

    /// Removes a study from the queue, and stops it if it is active.
    public void stopStudy(String name) {
        setQueued(name, false);
        if (activeName.equals(Optional.of(name))) {
            stopActiveStudy();
        }
    }

    /// Returns whether a study is active and no stop has been requested.
    public boolean shouldTrainActiveStudy() {
        return activeName.isPresent() && !isStopping && !isClosed;
    }

    /// Records that the active study has ended, and starts the next. A study that was preempted stays queued, unless
    /// it `hasFailed`. Nothing happens if no study is active, or after [#close].
    public void finishActiveStudy(boolean hasFailed) {
        if (activeName.isPresent() && !isClosed) {
            String name = activeName.get();
            setQueued(name, isStopping && !hasFailed && getEntry(name).queued());
            isStopping = false;
            activeName = Optional.empty();
            listener.onStudyEnded(getEntry(name));
            startNextStudy();
        }
    }

    /// Starts no further study, and leaves the active one queued so that it resumes at the next start.
    public void close() {
        isClosed = true;
    }

    private void stopActiveStudy() {
        isStopping = true;
        listener.onStopRequested();
    }

    private void setQueued(String name, boolean isQueued) {
        Entry entry = getEntry(name).withQueued(isQueued);
        entriesByName.put(name, entry);
        priorityName = priorityName.filter(prioritised -> isQueued || !prioritised.equals(name));
        listener.onEntryChanged(entry);
    }

    private Entry getEntry(String name) {
        return Objects.requireNonNull(entriesByName.get(name), name);
    }
}
