package capacitylab.engine;

/// A copy of an engine's state. It lets runs interleave on one engine, and stop between two metrics records, without
/// transferring weights to the host. It is valid until it or its engine is closed.
public interface StateSlot extends AutoCloseable {
    /// Copies the engine's state into this slot.
    void saveState();

    /// Copies the saved state into the engine.
    void restoreState();

    /// Returns the saved state. Any thread may call it, though not during [#saveState].
    ModelState readState();

    /// Returns one parameter of the saved state, as [#readState] would.
    float[] readParameter(String name);

    /// Releases the memory for reuse by the engine.
    @Override
    void close();
}
