package capacitylab.data.imagedir;

import capacitylab.io.file.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.Strings;

/// Names and deletes the files of the image cache. Windows cannot delete a memory-mapped file, so such a file is
/// flagged with a marker file, and the next use of the directory retries the deletion.
public record CacheDirectory(Path path) {
    private static final String CACHE_SUFFIX = ".pixels";
    private static final String MARKER_SUFFIX = ".obsolete";
    private static final int HASH_LENGTH = 16;

    /// Deletes every cache of `imageDirectory`. A cache that is still mapped is marked for later deletion.
    public void deleteCaches(Path imageDirectory) {
        String prefix = computePrefix(imageDirectory);
        deleteMatchingCaches(name -> name.startsWith(prefix));
    }

    /// Returns the file name prefix of all versions of one cache.
    ///
    /// @param classes the classes that the cache contains; empty for all
    static String computeBaseName(Path imageDirectory, int imageSize, Set<String> classes, ImportRules rules) {
        return computePrefix(imageDirectory)
                + imageSize
                + (classes.isEmpty() ? "" : "-" + computeShortHash(new TreeSet<>(classes).toString()))
                + (rules == ImportRules.LEGACY ? "-legacy" : "");
    }

    Path resolveVersion(String baseName, String fingerprint) {
        return path.resolve(baseName + "." + fingerprint.substring(0, HASH_LENGTH) + CACHE_SUFFIX);
    }

    /// Deletes every version of the cache except `currentFile`, and cancels any pending deletion of `currentFile`.
    void deleteOtherVersions(String baseName, Path currentFile) {
        String currentName = currentFile.getFileName().toString();
        AtomicFiles.tryDelete(path.resolve(currentName + MARKER_SUFFIX));
        deleteMatchingCaches(name -> name.startsWith(baseName + ".") && !name.equals(currentName));
    }

    /// Deletes the cache files whose names match, and those that have a marker.
    private void deleteMatchingCaches(Predicate<String> nameFilter) {
        try (Stream<Path> files = Files.list(path)) {
            List<String> obsoleteNames = files.map(file -> file.getFileName().toString())
                    .filter(name ->
                            name.endsWith(MARKER_SUFFIX) || (name.endsWith(CACHE_SUFFIX) && nameFilter.test(name)))
                    .map(name -> Strings.CS.removeEnd(name, MARKER_SUFFIX))
                    .distinct()
                    .toList();
            for (String name : obsoleteNames) {
                Path marker = path.resolve(name + MARKER_SUFFIX);
                if (AtomicFiles.tryDelete(path.resolve(name))) {
                    AtomicFiles.tryDelete(marker);
                } else {
                    Files.write(marker, new byte[0]);
                }
            }
        } catch (IOException _) {
            // The directory is missing or read-only. An obsolete cache costs disk space only.
        }
    }

    private static String computePrefix(Path imageDirectory) {
        return computeShortHash(imageDirectory.toString()) + "-";
    }

    private static String computeShortHash(String text) {
        return DigestUtils.sha256Hex(text).substring(0, HASH_LENGTH);
    }
}
