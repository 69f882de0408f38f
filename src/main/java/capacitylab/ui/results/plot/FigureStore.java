package capacitylab.ui.results.plot;

import capacitylab.error.UserFacingException;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.io.file.AtomicFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/// Stores each figure as `NAME.json` in `directory`. Every method performs file I/O, and every change returns the
/// action that undoes it.
record FigureStore(Path directory) {
    private static final int MAX_NAME_LENGTH = 60;

    /// The characters that some file system forbids, and a leading dot, which hides a file.
    private static final Pattern FORBIDDEN_CHARACTERS = Pattern.compile("[\\\\/:*?\"<>|\\p{Cc}]|^\\.");

    /// Returns the names of the figures in alphabetical order.
    List<String> listNames() {
        return Stream.ofNullable(directory.toFile().list((_, name) -> name.endsWith(".json") && !name.startsWith(".")))
                .flatMap(Stream::of)
                .map(FilenameUtils::removeExtension)
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .toList();
    }

    /// Returns the first of "`prefix` 1", "`prefix` 2" and so on that is not in use. Forbidden characters of `prefix`
    /// are replaced.
    String findUnusedName(String prefix) {
        String validPrefix =
                StringUtils.truncate(FORBIDDEN_CHARACTERS.matcher(prefix).replaceAll("-"), MAX_NAME_LENGTH - 5);
        List<String> names = listNames();
        return IntStream.iterate(1, number -> number + 1)
                .mapToObj(number -> validPrefix + " " + number)
                .filter(name -> names.stream().noneMatch(name::equalsIgnoreCase))
                .findFirst()
                .orElseThrow();
    }

    /// @throws UserFacingException if the file is missing or invalid
    SavedFigure readFigure(String name) {
        return SavedFigure.read(resolveFile(name));
    }

    Runnable writeFigure(String name, SavedFigure figure) {
        Runnable undoAction = createBackup(resolveFile(name));
        figure.write(resolveFile(name));
        return undoAction;
    }

    Runnable deleteFigure(String name) {
        Runnable undoAction = createBackup(resolveFile(name));
        AtomicFiles.delete(resolveFile(name));
        return undoAction;
    }

    /// @throws UserFacingException if `newName` is not a valid file name, or another figure has it
    Runnable renameFigure(String name, String newName) {
        if (newName.isEmpty()
                || newName.length() > MAX_NAME_LENGTH
                || FORBIDDEN_CHARACTERS.matcher(newName).find()) {
            throw new UserFacingException("A figure's name must have 1 to " + MAX_NAME_LENGTH
                    + " characters, none of \\ / : * ? \" < > |, and no leading dot");
        }
        if (listNames().stream().anyMatch(other -> !other.equals(name) && other.equalsIgnoreCase(newName))) {
            throw new UserFacingException("A figure named '" + newName + "' already exists. Choose another name");
        }
        AtomicFiles.move(resolveFile(name), resolveFile(newName));
        return () -> renameFigure(newName, name);
    }

    /// Returns an action that restores the current contents of `file`, or its absence.
    private static Runnable createBackup(Path file) {
        if (!Files.exists(file)) {
            return () -> AtomicFiles.delete(file);
        }
        byte[] contents = AtomicFiles.readBytes(file);
        return () -> AtomicFiles.replace(file, out -> out.write(contents));
    }

    private Path resolveFile(String name) {
        return directory.resolve(name + ".json");
    }
}
