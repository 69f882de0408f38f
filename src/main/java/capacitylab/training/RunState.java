package capacitylab.training;

import capacitylab.engine.ModelState;
import capacitylab.engine.StateSlot;
import capacitylab.engine.TrainingEngine;
import capacitylab.error.UserFacingException;
import capacitylab.run.Checkpoint;
import org.jspecify.annotations.Nullable;

/// A run's state at its last metrics record. While the run trains, the state stays on the engine's device and is
/// copied to the host only when it is read. This class is thread-safe.
final class RunState {
    private int step;
    private @Nullable ModelState hostCopy;
    private @Nullable StateSlot slot;

    RunState(Checkpoint checkpoint) {
        step = checkpoint.step();
        hostCopy = checkpoint.state();
    }

    /// Loads the state into `engine`, which must be the same in every call until [#detachFromEngine].
    synchronized void restoreInto(TrainingEngine engine) {
        if (slot == null) {
            engine.restoreState(readCheckpoint().state());
        } else {
            slot.restoreState();
        }
    }

    /// Stores the engine's state as the state after `stepCount` steps.
    synchronized void saveFrom(TrainingEngine engine, int stepCount) {
        if (slot == null) {
            slot = engine.createStateSlot();
        }
        slot.saveState();
        step = stepCount;
        hostCopy = null;
    }

    synchronized Checkpoint readCheckpoint() {
        if (hostCopy == null) {
            hostCopy = requireSlot().readState();
        }
        return new Checkpoint(step, hostCopy);
    }

    synchronized float[] readParameter(String name) {
        return hostCopy == null ? requireSlot().readParameter(name) : hostCopy.getTensor(name);
    }

    /// Moves the state to the host, so that the engine can be closed. If the device fails, the state is lost.
    synchronized void detachFromEngine() {
        if (slot != null) {
            try {
                readCheckpoint();
            } finally {
                slot.close();
                slot = null;
            }
        }
    }

    private StateSlot requireSlot() {
        if (slot == null) {
            throw new UserFacingException(
                    "The device failed while it held this run. Resume the run from its last checkpoint");
        }
        return slot;
    }
}
