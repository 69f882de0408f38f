package capacitylab.data.imagedir;

import capacitylab.task.CancellationToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/// Queries the structure of a directory tree, and caches each directory's listing.
final class DirectoryTree {
    static final int MAX_WRAPPER_DEPTH = 4;

    private final Map<Path, Map<Boolean, List<Path>>> childrenByParent = new HashMap<>();
    private final Map<Path, Long> imageCounts = new HashMap<>();
    private final CancellationToken token;

    /// Creates a tree with an empty cache.
    ///
    /// @param token checked for each file
    DirectoryTree(CancellationToken token) {
        this.token = token;
    }

    List<Path> listDirectories(Path parent) {
        return partitionChildren(parent).getOrDefault(true, List.of());
    }

    List<Path> listFiles(Path parent) {
        return partitionChildren(parent).getOrDefault(false, List.of());
    }

    boolean containsClasses(Path directory) {
        int directoryCount = listDirectories(directory).size();
        return directoryCount > 1 || directoryCount > listFiles(directory).size();
    }

    /// Returns whether `directory` only wraps a directory of classes. Extracting an archive often adds such a
    /// level, as in `seg_train/seg_train/forest`.
    boolean isWrapper(Path directory) {
        List<Path> children = listDirectories(directory);
        return children.size() == 1 && containsClasses(children.getFirst());
    }

    /// Returns `directory`, or the directory that it wraps, whichever has a sub-directory in `classKeys`.
    Optional<Path> findClassParent(Path directory, Set<String> classKeys) {
        Path parent = directory;
        for (int depth = 0; depth <= MAX_WRAPPER_DEPTH; depth++) {
            if (!Collections.disjoint(collectLowerCaseNames(listDirectories(parent)), classKeys)) {
                return Optional.of(parent);
            }
            if (!isWrapper(parent)) {
                break;
            }
            parent = listDirectories(parent).getFirst();
        }
        return Optional.empty();
    }

    /// Returns whether `directory` and `other` have at least two class names in common. A single common name, such
    /// as `images`, may be a coincidence.
    boolean sharesClasses(Path directory, Path other) {
        Set<String> classKeys = collectLowerCaseNames(listDirectories(other));
        return findClassParent(directory, classKeys).stream()
                        .flatMap(parent -> collectLowerCaseNames(listDirectories(parent)).stream())
                        .filter(classKeys::contains)
                        .count()
                > 1;
    }

    boolean haveSameImageDirectories(List<Path> directories) {
        if (directories.size() < 2 || !directories.stream().allMatch(this::containsClasses)) {
            return false;
        }
        List<Path> firstChildren = listDirectories(directories.getFirst());
        return directories.stream()
                        .allMatch(other -> collectLowerCaseNames(listDirectories(other))
                                .equals(collectLowerCaseNames(firstChildren)))
                && firstChildren.stream()
                                .filter(child -> countImages(child) > 0)
                                .limit(2)
                                .count()
                        == 2;
    }

    long countImages(Path directory) {
        return imageCounts.computeIfAbsent(directory, _ -> (long) ImageDirectoryScanner.scanFlat(directory, token)
                .listImageEntries()
                .size());
    }

    static Set<String> collectLowerCaseNames(List<Path> paths) {
        return paths.stream().map(DirectoryListings::getLowerCaseName).collect(Collectors.toSet());
    }

    private Map<Boolean, List<Path>> partitionChildren(Path parent) {
        token.throwIfCancelled();
        return childrenByParent.computeIfAbsent(parent, _ -> {
            try {
                return DirectoryListings.listChildren(parent).stream()
                        .collect(Collectors.partitioningBy(Files::isDirectory));
            } catch (IOException _) {
                // An unreadable directory is treated as a class directory, which the scanner then
                // rejects with the cause.
                return Map.of();
            }
        });
    }
}
