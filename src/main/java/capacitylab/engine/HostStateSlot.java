package capacitylab.engine;

import java.util.Map;

/// A state slot in host memory, for an engine that has no cheaper copy than [TrainingEngine#readState].
final class HostStateSlot implements StateSlot {
    private final TrainingEngine engine;
    private ModelState state = new ModelState(Map.of());

    HostStateSlot(TrainingEngine engine) {
        this.engine = engine;
    }

    @Override
    public void saveState() {
        state = engine.readState();
    }

    @Override
    public void restoreState() {
        engine.restoreState(state);
    }

    @Override
    public ModelState readState() {
        return state;
    }

    @Override
    public float[] readParameter(String name) {
        return state.getTensor(name);
    }

    @Override
    public void close() {}
}
