package capacitylab.data.imagedir;

import capacitylab.data.DataSplit;
import capacitylab.data.RejectedFile;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.task.CancellationToken;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.apache.commons.io.FilenameUtils;

/// Lists the files of an image directory, each with the class and the split that its [DirectoryLayout] assigns.
final class ImageDirectoryScanner {
    private static final int MAX_FILE_COUNT = 5_000_000;
    private static final int MAX_CLASS_COUNT = 5000;
    private static final int MAX_DEPTH = 20;

    /// One file with its class and split.
    ///
    /// @param split empty if the directory has no explicit test split
    /// @param fingerprint the file's size and modification time
    record FileEntry(Path file, String relativePath, String className, Optional<DataSplit> split, String fingerprint) {}

    final List<FileEntry> entries = new ArrayList<>();
    final List<RejectedFile> rejectedFiles = new ArrayList<>();
    final DirectoryLayout layout;
    private final Path root;
    private final CancellationToken token;

    /// Scans the sources of `layout`.
    ///
    /// @param includedClasses the classes to list; empty for all
    /// @param token checked for each file
    private ImageDirectoryScanner(
            Path root, DirectoryLayout layout, Set<String> includedClasses, CancellationToken token) {
        this.root = root;
        this.layout = layout;
        this.token = token;
        // The keys are in lower case, so that `Cat` under test matches `cat` under train.
        var classNames = new HashMap<String, String>();
        layout.sources.forEach(
                source -> classNames.putIfAbsent(source.className().toLowerCase(Locale.ROOT), source.className()));
        if (classNames.size() > MAX_CLASS_COUNT) {
            throw new UserFacingException(root + " has over " + TextFormats.formatCount(MAX_CLASS_COUNT)
                    + " classes. Choose a smaller directory");
        }
        if (!includedClasses.isEmpty()) {
            classNames
                    .keySet()
                    .retainAll(includedClasses.stream()
                            .map(name -> name.toLowerCase(Locale.ROOT))
                            .collect(Collectors.toSet()));
        }
        layout.rejectionReasons.forEach(this::rejectPath);
        for (DirectoryLayout.Source source : layout.sources) {
            String className = classNames.get(source.className().toLowerCase(Locale.ROOT));
            if (className != null) {
                addFiles(source.path(), className, source.split(), new HashSet<>());
            }
        }
    }

    /// Lists the files of `root`'s classes under the layout that `rules` detect.
    static ImageDirectoryScanner scanClasses(
            Path root, ImportRules rules, Set<String> includedClasses, CancellationToken token) {
        return new ImageDirectoryScanner(root, LayoutDetector.detectLayout(root, rules, token), includedClasses, token);
    }

    /// Lists every file under `root`, with an empty class name.
    static ImageDirectoryScanner scanFlat(Path root, CancellationToken token) {
        var layout = new DirectoryLayout();
        layout.sources.add(new DirectoryLayout.Source(root, "", Optional.empty()));
        return new ImageDirectoryScanner(root, layout, Set.of(), token);
    }

    /// Returns the entries whose file extension is that of a supported image format.
    List<FileEntry> listImageEntries() {
        Set<String> suffixes = Stream.of(ImageIO.getReaderFileSuffixes())
                .map(suffix -> suffix.toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return entries.stream()
                .filter(entry -> suffixes.contains(
                        FilenameUtils.getExtension(entry.relativePath()).toLowerCase(Locale.ROOT)))
                .toList();
    }

    /// Adds the file at `path`, or every file under it.
    ///
    /// @param ancestors the real paths of the enclosing directories, for detecting symbolic link cycles
    private void addFiles(Path path, String className, Optional<DataSplit> split, Set<Path> ancestors) {
        token.throwIfCancelled();
        try {
            BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
            if (attributes.isRegularFile()) {
                entries.add(new FileEntry(
                        path,
                        getRelativePath(path),
                        className,
                        split,
                        attributes.size() + " " + attributes.lastModifiedTime()));
            } else if (!attributes.isDirectory()) {
                rejectPath(path, "it is not a regular file");
            } else if (ancestors.size() >= MAX_DEPTH || !ancestors.add(path.toRealPath())) {
                rejectPath(path, "it is a symbolic link cycle, or is more than " + MAX_DEPTH + " directories deep");
            } else {
                DirectoryListings.listChildren(path).forEach(child -> addFiles(child, className, split, ancestors));
                ancestors.remove(path.toRealPath());
            }
        } catch (IOException e) {
            rejectPath(path, UserFacingException.describeError(UserFacingException.fromIoError("read it", e)));
        }
        if (entries.size() > MAX_FILE_COUNT) {
            throw new UserFacingException(root + " has over " + TextFormats.formatCount(MAX_FILE_COUNT)
                    + " files. Choose a smaller directory");
        }
    }

    private void rejectPath(Path path, String reason) {
        rejectedFiles.add(new RejectedFile(getRelativePath(path), reason));
    }

    private String getRelativePath(Path path) {
        return DirectoryListings.normaliseUnicode(root.relativize(path)).replace(File.separatorChar, '/');
    }
}
