package capacitylab.error;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/// An error that the user can correct. Its message is one line that names the cause and, where there is one, the
/// remedy.
public class UserFacingException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UserFacingException(String message) {
        super(message);
    }

    public UserFacingException(String message, Throwable cause) {
        super(message, cause);
    }

    /// Returns an exception whose message is "Cannot `action`: reason".
    ///
    /// @param action the operation that failed, such as "write results.csv"
    public static UserFacingException fromIoError(String action, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "there is no such file or directory";
            case AccessDeniedException _ -> "permission is denied";
            case FileAlreadyExistsException e -> e.getFile() + " already exists";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        };
        return new UserFacingException("Cannot " + action + ": " + reason, cause);
    }

    /// Returns the one-line message to display for any failure, expected or not.
    public static String describeError(Throwable failure) {
        String message = switch (failure) {
            case UserFacingException e -> String.valueOf(e.getMessage());
            case InvalidPathException e ->
                "'" + e.getInput() + "' is not a valid path on this system (" + e.getReason()
                        + "). If it has non-ASCII characters, set LANG to a UTF-8 locale";
            case OutOfMemoryError _ -> "Out of memory. Use a smaller network, batch or data set";
            default -> "Unexpected failure: " + failure;
        };
        return message.replaceAll("\\s*\\R\\s*", " ");
    }
}
