package capacitylab.platform;

import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.lang3.SystemUtils;

/// The directories that contain the user's data sets and the runs started from the window.
public record AppDirectories(Path root) {
    public static final String HOME_VARIABLE = "CAPACITY_LAB_HOME";

    /// Returns the directories under [#HOME_VARIABLE] or, if that is unset, under the platform's application data
    /// directory.
    public static AppDirectories findForCurrentUser() {
        return new AppDirectories(readPathVariable(HOME_VARIABLE)
                .orElseGet(AppDirectories::getPlatformDefault)
                .toAbsolutePath());
    }

    public Path getDataDirectory() {
        return root.resolve("data");
    }

    public Path getBenchDirectory() {
        return root.resolve("bench");
    }

    public Path getStudiesDirectory() {
        return root.resolve("studies");
    }

    public Path getParticipantsDirectory() {
        return root.resolve("participants");
    }

    private static Path getPlatformDefault() {
        Path userHome = Path.of(System.getProperty("user.home"));
        if (SystemUtils.IS_OS_WINDOWS) {
            return readPathVariable("LOCALAPPDATA")
                    .orElse(userHome.resolve("AppData/Local"))
                    .resolve("Capacity Lab");
        }
        if (SystemUtils.IS_OS_MAC) {
            return userHome.resolve("Library/Application Support/Capacity Lab");
        }
        return readPathVariable("XDG_DATA_HOME")
                .orElse(userHome.resolve(".local/share"))
                .resolve("capacity-lab");
    }

    private static Optional<Path> readPathVariable(String name) {
        return Optional.ofNullable(System.getenv(name))
                .filter(value -> !value.isBlank())
                .map(Path::of);
    }
}
