package capacitylab.ui.shell;

import capacitylab.ui.state.FilePicker;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/// A test double for the file dialogs.
///
/// @param selectedPath supplies the result of every dialog that opens a file or directory
/// @param outputDirectory the directory in which files are saved, under their suggested names
record FakeFilePicker(Supplier<Path> selectedPath, Path outputDirectory) implements FilePicker {
    /// Does nothing, because a test must not start a file manager.
    @Override
    public void showDirectory(Path directory) {}

    @Override
    public Optional<Path> chooseFile(String title) {
        return Optional.of(selectedPath.get());
    }

    @Override
    public List<Path> chooseFiles(String title) {
        return List.of(selectedPath.get());
    }

    @Override
    public Optional<Path> chooseDirectory(String title) {
        return chooseFile(title);
    }

    @Override
    public Optional<Path> chooseSaveFile(String suggestedName) {
        return Optional.of(outputDirectory.resolve(suggestedName));
    }
}
