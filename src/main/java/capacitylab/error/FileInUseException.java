package capacitylab.error;

import java.io.IOException;
import java.nio.file.Path;

/// A file could not be replaced or deleted within the timeout. On Windows, that happens while it is open or mapped.
public final class FileInUseException extends UserFacingException {
    private static final long serialVersionUID = 1;

    /// Creates an exception for a failed operation on `file`.
    ///
    /// @param action the verb for that operation, such as "replace"
    public FileInUseException(String action, Path file, IOException cause) {
        super(
                "Cannot %s %s: it is open in another program, or read-only. Close it there and try again"
                        .formatted(action, file),
                cause);
    }
}
