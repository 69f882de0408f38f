package capacitylab.data.imagedir;

import capacitylab.error.UserFacingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// Lists directories, and compares their names, in the same way on every operating system.
final class DirectoryListings {
    private static final Set<String> IGNORED_FILE_NAMES =
            Set.of("thumbs.db", "desktop.ini", "__macosx", "@eadir", "icon\r");

    private DirectoryListings() {}

    /// Returns the entries of `directory` sorted by name, without hidden and operating-system files.
    static List<Path> listChildren(Path directory) throws IOException {
        try (Stream<Path> children = Files.list(directory)) {
            return children.filter(path -> !getLowerCaseName(path).startsWith(".")
                            && !IGNORED_FILE_NAMES.contains(getLowerCaseName(path)))
                    .map(path -> Map.entry(getName(path), path))
                    .sorted(Map.Entry.comparingByKey())
                    .map(Map.Entry::getValue)
                    .toList();
        }
    }

    /// Returns [#listChildren] of `directory`.
    ///
    /// @throws UserFacingException on an I/O error
    static List<Path> requireChildren(Path directory) {
        try {
            return listChildren(directory);
        } catch (IOException e) {
            throw UserFacingException.fromIoError("read " + directory, e);
        }
    }

    /// Returns the file name in lower case, so that `Cat` under `test` matches `cat` under `train`.
    static String getLowerCaseName(Path path) {
        return getName(path).toLowerCase(Locale.ROOT);
    }

    static String getName(Path path) {
        return normaliseUnicode(path.getFileName());
    }

    /// Returns `path` in Unicode's composed form (NFC), because macOS stores an accent separately from its letter.
    static String normaliseUnicode(Path path) {
        return Normalizer.normalize(path.toString(), Normalizer.Form.NFC);
    }
}
