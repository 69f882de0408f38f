package capacitylab.ui.state;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/// Prompts the user for paths, and shows directories. Every prompt returns an empty result if the user cancels.
public interface FilePicker {
    Optional<Path> chooseFile(String title);

    List<Path> chooseFiles(String title);

    Optional<Path> chooseDirectory(String title);

    Optional<Path> chooseSaveFile(String suggestedName);

    /// Shows `directory` in the platform's file manager, without waiting for it.
    void showDirectory(Path directory);
}
