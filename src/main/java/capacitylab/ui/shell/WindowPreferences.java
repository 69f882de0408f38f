package capacitylab.ui.shell;

import capacitylab.error.UserFacingException;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// The window's state as stored in `window.json`. It contains none of the user's work, so read and write errors are
/// ignored.
///
/// @param dark whether to use the dark theme; empty to follow the system's setting
/// @param recent the paths of recently opened files, most recent first
record WindowPreferences(
        int format, double width, double height, boolean maximised, Optional<Boolean> dark, List<String> recent) {
    private static final int MAX_RECENT_FILE_COUNT = 10;

    WindowPreferences {
        recent = JsonFiles.requireField("recent", recent).stream()
                .distinct()
                .limit(MAX_RECENT_FILE_COUNT)
                .toList();
    }

    /// Returns the saved preferences, or the defaults if the file is missing or invalid.
    static WindowPreferences load(AppDirectories home) {
        try {
            return JsonFiles.read(getPath(home), WindowPreferences.class);
        } catch (UserFacingException _) {
            return new WindowPreferences(JsonFiles.FORMAT_VERSION, 1280, 720, false, Optional.empty(), List.of());
        }
    }

    void save(AppDirectories home) {
        try {
            JsonFiles.write(getPath(home), this);
        } catch (UserFacingException _) {
            // The next start uses the previously saved or default preferences.
        }
    }

    private static Path getPath(AppDirectories home) {
        return home.root().resolve("window.json");
    }
}
