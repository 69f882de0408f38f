package capacitylab.ui.state;

/// Lets a model's listeners distinguish programmatic property changes from the user's edits. Use it only on the JavaFX
/// thread.
public final class UpdateGuard {
    private int depth;

    /// Runs `update`, during which [#isUpdating] returns true. Calls may nest, and `update` may throw.
    public void runUpdate(Runnable update) {
        depth++;
        try {
            update.run();
        } finally {
            depth--;
        }
    }

    public boolean isUpdating() {
        return depth > 0;
    }
}
