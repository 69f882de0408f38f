package capacitylab.engine.gpu.cuda;

import java.util.ArrayDeque;
import java.util.Deque;

/// Native handles that are destroyed together, in the reverse order of their creation.
final class ResourceScope implements AutoCloseable {
    private final Deque<Runnable> destructors = new ArrayDeque<>();

    /// Returns `handle`, and passes it to `destructor` when this scope is closed.
    long registerHandle(CheckedNativeLibrary api, long handle, CudaFunction destructor) {
        destructors.push(() -> api.callFunction(destructor, handle));
        return handle;
    }

    @Override
    public void close() {
        while (!destructors.isEmpty()) {
            destructors.pop().run();
        }
    }
}
