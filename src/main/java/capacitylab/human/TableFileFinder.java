package capacitylab.human;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// Finds the table files in a directory and its subdirectories. It reports every file that it skips, except the
/// metadata files of operating systems and spreadsheet programs.
final class TableFileFinder extends SimpleFileVisitor<Path> {
    static final int MAX_ENTRY_COUNT = 10_000;
    static final int MAX_DEPTH = 8;
    private static final int MAX_LISTED_NAME_COUNT = 10;
    private static final Pattern TABLE_NAME = Pattern.compile("(?i).*\\.(csv|tsv|txt|xls[xmb]?|ods|numbers)");
    private static final Pattern METADATA_NAME = Pattern.compile("(?i)\\..*|~\\$.*|__MACOSX|Thumbs\\.db|desktop\\.ini");

    private final Path root;
    private final Consumer<String> errorListener;
    private final Map<Path, FileTime> modificationTimes = new HashMap<>();
    private final List<Path> otherFiles = new ArrayList<>();
    private int entryCount;

    private TableFileFinder(Path root, Consumer<String> errorListener) {
        this.root = root;
        this.errorListener = errorListener;
    }

    /// Returns the tables under `path`, oldest first, or `path` itself if it is not a directory.
    static List<Path> findTables(Path path, Consumer<String> errorListener) {
        if (!Files.isDirectory(path)) {
            return List.of(path);
        }
        var finder = new TableFileFinder(path, errorListener);
        try {
            Files.walkFileTree(path, Set.of(FileVisitOption.FOLLOW_LINKS), MAX_DEPTH + 1, finder);
        } catch (IOException e) {
            finder.visitFileFailed(path, e);
        }
        finder.reportOtherFiles();
        return finder.modificationTimes.entrySet().stream()
                .sorted(Map.Entry.<Path, FileTime>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey)
                .toList();
    }

    @Override
    public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes) {
        return !directory.equals(root) && isMetadata(directory) ? FileVisitResult.SKIP_SUBTREE : countEntry();
    }

    @Override
    public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        if (isMetadata(file)) {
            return FileVisitResult.CONTINUE;
        }
        if (attributes.isDirectory()) {
            errorListener.accept(
                    "%s was not searched, since it is more than %d directories deep".formatted(file, MAX_DEPTH));
        } else if (attributes.isRegularFile()
                && TABLE_NAME.matcher(String.valueOf(file.getFileName())).matches()) {
            modificationTimes.put(file, attributes.lastModifiedTime());
        } else {
            otherFiles.add(root.relativize(file));
        }
        return countEntry();
    }

    @Override
    public FileVisitResult visitFileFailed(Path file, IOException failure) {
        // A symbolic link to an ancestor hides no file, and a temporary file may be renamed while its
        // directory is listed.
        if (!(failure instanceof FileSystemLoopException) && !isMetadata(file)) {
            errorListener.accept(
                    UserFacingException.describeError(UserFacingException.fromIoError("read " + file, failure)));
        }
        return FileVisitResult.CONTINUE;
    }

    private FileVisitResult countEntry() {
        if (++entryCount <= MAX_ENTRY_COUNT) {
            return FileVisitResult.CONTINUE;
        }
        errorListener.accept(
                "%s has more than %s files and directories, the limit for a class, so none of them was read. Select a smaller directory"
                        .formatted(root, TextFormats.formatCount(MAX_ENTRY_COUNT)));
        modificationTimes.clear();
        otherFiles.clear();
        return FileVisitResult.TERMINATE;
    }

    private void reportOtherFiles() {
        if (!otherFiles.isEmpty()) {
            String names = otherFiles.stream()
                    .sorted(Comparator.naturalOrder())
                    .limit(MAX_LISTED_NAME_COUNT)
                    .map(Path::toString)
                    .collect(Collectors.joining(", ", "", otherFiles.size() > MAX_LISTED_NAME_COUNT ? ", …" : ""));
            errorListener.accept(
                    "Skipped %s in %s: %s. Only CSV files and xlsx workbooks are read, so unpack any archive first"
                            .formatted(TextFormats.formatQuantity(otherFiles.size(), "file"), root, names));
        }
    }

    private static boolean isMetadata(Path path) {
        return METADATA_NAME.matcher(String.valueOf(path.getFileName())).matches();
    }
}
