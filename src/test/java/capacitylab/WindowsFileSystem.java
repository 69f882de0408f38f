package capacitylab;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.FileStore;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.WatchService;
import java.nio.file.attribute.UserPrincipalLookupService;
import java.nio.file.spi.FileSystemProvider;
import java.util.Set;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.condition.OS;

/// A view of the default file system with Windows' sharing rules: a file that this process has open or mapped cannot
/// be replaced, renamed or deleted, and neither can a directory that contains one be renamed. See
/// [WindowsFileSystemProvider].
///
/// The rules apply to paths derived from [#wrapPath]. `Path.toFile` works, and its streams count as open handles, but
/// `File.delete` and `File.renameTo` are not checked.
public final class WindowsFileSystem extends FileSystem {
    private static final FileSystem DEFAULT = FileSystems.getDefault();

    private final WindowsFileSystemProvider provider = new WindowsFileSystemProvider(this);

    private record PathHandler(WindowsFileSystem fileSystem, Path delegate) implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (method.getName().equals("getFileSystem")) {
                return fileSystem;
            }
            try {
                Object result = method.invoke(
                        delegate,
                        Stream.ofNullable(arguments)
                                .flatMap(Stream::of)
                                .map(argument -> argument instanceof Path path ? unwrapPath(path) : argument)
                                .toArray());
                return result instanceof Path path ? fileSystem.wrapPath(path) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }
    }

    /// Creates the file system, or skips the test on a system without `/proc`.
    public WindowsFileSystem() {
        assumeTrue(OS.LINUX.isCurrentOs(), "Open handles are read from /proc");
    }

    /// Returns `path` in this file system.
    public Path wrapPath(Path path) {
        return (Path) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Path.class}, new PathHandler(this, unwrapPath(path)));
    }

    /// Locks `file` as Excel does: until the result is closed, it can be read but not written, replaced or
    /// deleted.
    public AutoCloseable lockAgainstWrites(Path file) {
        return provider.denyWrites(unwrapPath(file));
    }

    /// Returns how many operations the sharing rules have refused.
    public int getRefusalCount() {
        return provider.getRefusalCount();
    }

    static Path unwrapPath(Path path) {
        return Proxy.isProxyClass(path.getClass()) ? ((PathHandler) Proxy.getInvocationHandler(path)).delegate : path;
    }

    @Override
    public FileSystemProvider provider() {
        return provider;
    }

    @Override
    public void close() {}

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public boolean isReadOnly() {
        return false;
    }

    @Override
    public String getSeparator() {
        return File.separator;
    }

    @Override
    public Iterable<Path> getRootDirectories() {
        return StreamSupport.stream(DEFAULT.getRootDirectories().spliterator(), false)
                .map(this::wrapPath)
                .toList();
    }

    @Override
    public Iterable<FileStore> getFileStores() {
        return DEFAULT.getFileStores();
    }

    @Override
    public Set<String> supportedFileAttributeViews() {
        return DEFAULT.supportedFileAttributeViews();
    }

    @Override
    public Path getPath(String first, String... more) {
        return wrapPath(DEFAULT.getPath(first, more));
    }

    @Override
    public PathMatcher getPathMatcher(String syntaxAndPattern) {
        return DEFAULT.getPathMatcher(syntaxAndPattern);
    }

    @Override
    public UserPrincipalLookupService getUserPrincipalLookupService() {
        return DEFAULT.getUserPrincipalLookupService();
    }

    @Override
    public WatchService newWatchService() throws IOException {
        throw new UnsupportedOperationException("newWatchService");
    }
}
