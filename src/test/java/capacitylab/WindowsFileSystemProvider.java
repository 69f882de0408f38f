package capacitylab;

import static capacitylab.WindowsFileSystem.unwrapPath;

import java.io.IOException;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.AccessMode;
import java.nio.file.CopyOption;
import java.nio.file.DirectoryStream;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystemException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.FileAttributeView;
import java.nio.file.spi.FileSystemProvider;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/// Enforces the sharing rules of [WindowsFileSystem]. Open handles and mappings are read from `/proc/self`, so they
/// are detected whichever API opened them. A refused operation throws the exception class that Java throws on Windows.
final class WindowsFileSystemProvider extends FileSystemProvider {
    private static final FileSystemProvider DEFAULT = FileSystems.getDefault().provider();

    private final WindowsFileSystem fileSystem;
    private final Set<Path> writeLockedFiles = ConcurrentHashMap.newKeySet();
    private final AtomicInteger refusalCount = new AtomicInteger();

    WindowsFileSystemProvider(WindowsFileSystem fileSystem) {
        this.fileSystem = fileSystem;
    }

    AutoCloseable denyWrites(Path file) {
        writeLockedFiles.add(file.toAbsolutePath());
        return () -> writeLockedFiles.remove(file.toAbsolutePath());
    }

    int getRefusalCount() {
        return refusalCount.get();
    }

    private void requireWritable(Path path) throws IOException {
        if (writeLockedFiles.stream()
                .anyMatch(file -> file.startsWith(unwrapPath(path).toAbsolutePath()))) {
            refusalCount.incrementAndGet();
            throw new FileSystemException(
                    path.toString(),
                    null,
                    "The process cannot access the file because it is being used by another process");
        }
    }

    private void requireUnused(Path path) throws IOException {
        requireWritable(path);
        if (Files.exists(unwrapPath(path)) && isOpenOrMapped(unwrapPath(path).toRealPath())) {
            refusalCount.incrementAndGet();
            throw new AccessDeniedException(path.toString());
        }
    }

    private static boolean isOpenOrMapped(Path path) throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors.anyMatch(descriptor -> isLinkInto(descriptor, path))
                    || Files.readAllLines(Path.of("/proc/self/maps")).stream()
                            .anyMatch(line -> line.endsWith(" " + path)
                                    || (line.contains(" " + path + "/") && !line.endsWith("(deleted)")));
        }
    }

    private static boolean isLinkInto(Path descriptor, Path path) {
        try {
            return Files.readSymbolicLink(descriptor).startsWith(path);
        } catch (IOException _) {
            // The descriptor was closed after it was listed.
            return false;
        }
    }

    @Override
    public void move(Path source, Path target, CopyOption... options) throws IOException {
        requireUnused(source);
        requireUnused(target);
        DEFAULT.move(unwrapPath(source), unwrapPath(target), options);
    }

    @Override
    public void delete(Path path) throws IOException {
        requireUnused(path);
        DEFAULT.delete(unwrapPath(path));
    }

    @Override
    public void copy(Path source, Path target, CopyOption... options) throws IOException {
        requireUnused(target);
        DEFAULT.copy(unwrapPath(source), unwrapPath(target), options);
    }

    @Override
    public FileChannel newFileChannel(Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes)
            throws IOException {
        if (options.contains(StandardOpenOption.WRITE) || options.contains(StandardOpenOption.APPEND)) {
            requireWritable(path);
        }
        return DEFAULT.newFileChannel(unwrapPath(path), options, attributes);
    }

    @Override
    public SeekableByteChannel newByteChannel(
            Path path, Set<? extends OpenOption> options, FileAttribute<?>... attributes) throws IOException {
        return newFileChannel(path, options, attributes);
    }

    @Override
    public DirectoryStream<Path> newDirectoryStream(Path directory, DirectoryStream.Filter<? super Path> filter)
            throws IOException {
        var children = new ArrayList<Path>();
        try (var stream =
                DEFAULT.newDirectoryStream(unwrapPath(directory), child -> filter.accept(fileSystem.wrapPath(child)))) {
            stream.forEach(child -> children.add(fileSystem.wrapPath(child)));
        }
        return new DirectoryStream<>() {
            @Override
            public Iterator<Path> iterator() {
                return children.iterator();
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public String getScheme() {
        return "windows";
    }

    @Override
    public FileSystem newFileSystem(URI uri, Map<String, ?> environment) {
        throw new UnsupportedOperationException("newFileSystem");
    }

    @Override
    public FileSystem getFileSystem(URI uri) {
        return fileSystem;
    }

    @Override
    public Path getPath(URI uri) {
        return fileSystem.wrapPath(DEFAULT.getPath(uri));
    }

    @Override
    public void createDirectory(Path directory, FileAttribute<?>... attributes) throws IOException {
        DEFAULT.createDirectory(unwrapPath(directory), attributes);
    }

    @Override
    public boolean isSameFile(Path first, Path second) throws IOException {
        return DEFAULT.isSameFile(unwrapPath(first), unwrapPath(second));
    }

    @Override
    public boolean isHidden(Path path) throws IOException {
        return DEFAULT.isHidden(unwrapPath(path));
    }

    @Override
    public FileStore getFileStore(Path path) throws IOException {
        return DEFAULT.getFileStore(unwrapPath(path));
    }

    @Override
    public void checkAccess(Path path, AccessMode... modes) throws IOException {
        DEFAULT.checkAccess(unwrapPath(path), modes);
    }

    @Override
    public <V extends FileAttributeView> V getFileAttributeView(Path path, Class<V> type, LinkOption... options) {
        return DEFAULT.getFileAttributeView(unwrapPath(path), type, options);
    }

    @Override
    public <A extends BasicFileAttributes> A readAttributes(Path path, Class<A> type, LinkOption... options)
            throws IOException {
        return DEFAULT.readAttributes(unwrapPath(path), type, options);
    }

    @Override
    public Map<String, Object> readAttributes(Path path, String attributes, LinkOption... options) throws IOException {
        return DEFAULT.readAttributes(unwrapPath(path), attributes, options);
    }

    @Override
    public void setAttribute(Path path, String attribute, Object value, LinkOption... options) throws IOException {
        DEFAULT.setAttribute(unwrapPath(path), attribute, value, options);
    }
}
