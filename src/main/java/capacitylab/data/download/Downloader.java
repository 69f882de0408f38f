package capacitylab.data.download;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import capacitylab.task.TaskMonitor;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.ThreadUtils;

/// Downloads one file of known size and checksum. The bytes are written to a `.partial` sibling of the target, so an
/// interrupted transfer resumes with a Range request, in this process or in a later one.
public final class Downloader {
    /// The maximum number of consecutive attempts that transfer no new bytes. The delay between them doubles.
    private static final int MAX_FAILURE_COUNT = 6;

    private static final int HTTP_RANGE_NOT_SATISFIABLE = 416;
    private static final int HTTP_TOO_MANY_REQUESTS = 429;

    private final HttpConnector connector;
    private final long expectedBytes;
    private final String sha256;
    private final TaskMonitor monitor;
    private final Duration retryDelay;
    private boolean serverResponded;

    /// Reports an HTTP status that a retry would not change.
    private static final class UnavailableException extends ProtocolException {
        private static final long serialVersionUID = 1;

        UnavailableException(int status) {
            super((status == HttpURLConnection.HTTP_NOT_FOUND
                            ? "the server has no such file"
                            : "the request was refused")
                    + " (HTTP " + status + ")");
        }
    }

    /// Creates a downloader for content of `expectedBytes` bytes with the checksum `sha256`.
    ///
    /// @param environment the process's environment variables, which select the proxy
    /// @param monitor receives the completed fraction, 0 to 1
    public Downloader(Map<String, String> environment, long expectedBytes, String sha256, TaskMonitor monitor) {
        this(environment, expectedBytes, sha256, monitor, Duration.ofSeconds(1));
    }

    Downloader(
            Map<String, String> environment,
            long expectedBytes,
            String sha256,
            TaskMonitor monitor,
            Duration retryDelay) {
        connector = new HttpConnector(new Environment(environment));
        this.expectedBytes = expectedBytes;
        this.sha256 = sha256;
        this.monitor = monitor;
        this.retryDelay = retryDelay;
    }

    /// Downloads the content, and creates `file` only after its checksum has been verified.
    ///
    /// @param uris mirrors of the same content; each is tried if the server refuses the previous one
    /// @throws UserFacingException if the download fails, or `file` is already being downloaded
    public void download(List<URI> uris, Path file) {
        Path partialFile = file.toAbsolutePath().resolveSibling(file.getFileName() + ".partial");
        try {
            Files.createDirectories(partialFile.resolveSibling(""));
            try (FileChannel channel = FileChannel.open(partialFile, CREATE, READ, WRITE)) {
                if (channel.tryLock() == null) {
                    throw new OverlappingFileLockException();
                }
                downloadVerified(uris, channel);
                channel.force(false);
            } catch (UserFacingException e) {
                if (Files.size(partialFile) == 0) {
                    AtomicFiles.tryDelete(partialFile);
                }
                throw e;
            }
        } catch (OverlappingFileLockException e) {
            throw new UserFacingException(file + " is already being downloaded. Wait for that download to finish", e);
        } catch (UncheckedIOException e) {
            throw UserFacingException.fromIoError("write " + partialFile, new IOException(e.getMessage(), e));
        } catch (IOException e) {
            throw UserFacingException.fromIoError("write " + partialFile, e);
        }
        AtomicFiles.move(partialFile, file);
    }

    private void downloadVerified(List<URI> uris, FileChannel channel) throws IOException {
        // Bytes from an earlier process may be corrupt, so a checksum mismatch then causes one retry from
        // offset 0.
        int attemptCount = channel.size() > 0 ? 2 : 1;
        for (int attempt = 0; attempt < attemptCount; attempt++) {
            downloadRemainder(uris, channel);
            if (DigestUtils.sha256Hex(Channels.newInputStream(channel.position(0)))
                    .equals(sha256)) {
                return;
            }
            channel.truncate(0);
        }
        throw createError(uris.getFirst(), "its checksum is wrong", 0);
    }

    private void downloadRemainder(List<URI> uris, FileChannel channel) throws IOException {
        int uriIndex = 0;
        int failureCount = 0;
        long maxDownloadedBytes = channel.size();
        while (channel.size() < expectedBytes) {
            URI uri = uris.get(uriIndex);
            try {
                transferOnce(uri, channel);
            } catch (UnavailableException e) {
                if (++uriIndex == uris.size()) {
                    throw createError(uri, describeFailure(e), channel.size());
                }
            } catch (IOException e) {
                failureCount = channel.size() > maxDownloadedBytes ? 0 : failureCount + 1;
                maxDownloadedBytes = Math.max(maxDownloadedBytes, channel.size());
                // Fail immediately if no server has ever responded, as on an offline computer.
                if (!serverResponded || e instanceof ProtocolException || failureCount == MAX_FAILURE_COUNT) {
                    throw createError(uri, describeFailure(e), channel.size());
                }
                for (int waitCount = (1 << failureCount) / 2; waitCount > 0; waitCount--) {
                    monitor.reportProgress((double) channel.size() / expectedBytes);
                    monitor.token().throwIfCancelled();
                    ThreadUtils.sleepQuietly(retryDelay);
                }
            }
        }
    }

    /// Sends one request, and appends its response body to `channel`.
    ///
    /// @throws IOException unless `channel` is complete afterwards
    private void transferOnce(URI uri, FileChannel channel) throws IOException {
        HttpURLConnection connection = connector.sendRequest(uri, channel.size());
        serverResponded = true;
        try {
            long downloadedBytes = findBodyOffset(connection, channel);
            long contentLength = connection.getContentLengthLong();
            if (downloadedBytes == 0
                    && connection.getResponseCode() == HttpURLConnection.HTTP_OK
                    && contentLength >= 0
                    && contentLength != expectedBytes) {
                throw new ProtocolException("the server offers %s bytes where %s are expected"
                        .formatted(TextFormats.formatCount(contentLength), TextFormats.formatCount(expectedBytes)));
            }
            channel.truncate(downloadedBytes).position(downloadedBytes);
            InputStream in = connection.getInputStream();
            byte[] block = new byte[1 << 16];
            while (downloadedBytes < expectedBytes) {
                int bytesRead = in.read(block);
                if (bytesRead < 0) {
                    throw new IOException("the connection closed early");
                }
                writeBlock(channel, ByteBuffer.wrap(block, 0, bytesRead));
                downloadedBytes += bytesRead;
                monitor.reportProgress(Math.min(1, (double) downloadedBytes / expectedBytes));
                monitor.token().throwIfCancelled();
            }
        } finally {
            connection.disconnect();
        }
    }

    /// Returns the file offset of the response body's first byte. A server that ignores Range sends the full
    /// content.
    private static long findBodyOffset(HttpURLConnection connection, FileChannel channel) throws IOException {
        int status = connection.getResponseCode();
        if (status == HttpURLConnection.HTTP_OK) {
            return 0;
        }
        String range = StringUtils.defaultString(connection.getHeaderField("Content-Range"));
        if (status == HttpURLConnection.HTTP_PARTIAL && range.startsWith("bytes " + channel.size() + "-")) {
            return channel.size();
        }
        if (status == HttpURLConnection.HTTP_PARTIAL || status == HTTP_RANGE_NOT_SATISFIABLE) {
            channel.truncate(0);
            throw new IOException("the server sent a byte range other than the requested one");
        }
        if (status >= HttpURLConnection.HTTP_INTERNAL_ERROR
                || status == HttpURLConnection.HTTP_CLIENT_TIMEOUT
                || status == HTTP_TOO_MANY_REQUESTS) {
            throw new IOException("the server is unavailable (HTTP " + status + ")");
        }
        throw new UnavailableException(status);
    }

    /// Writes `block` to `channel`. An I/O error is thrown unchecked, so that a full disk is not retried as if it
    /// were a network failure.
    private static void writeBlock(FileChannel channel, ByteBuffer block) {
        try {
            while (block.hasRemaining()) {
                channel.write(block);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private static String describeFailure(IOException failure) {
        return failure instanceof UnknownHostException
                ? "the host " + StringUtils.substringBefore(failure.getMessage(), ":") + " cannot be reached"
                : String.valueOf(failure.getMessage());
    }

    private UserFacingException createError(URI uri, String reason, long savedBytes) {
        return new UserFacingException("Cannot download %s%s: %s. Try again%s, or import a copy that you already have"
                .formatted(
                        uri,
                        connector
                                .findProxy(uri)
                                .map(proxy -> " through the proxy " + proxy.getHost())
                                .orElse(""),
                        reason,
                        savedBytes > 0
                                ? " to continue from " + TextFormats.formatPercent((double) savedBytes / expectedBytes)
                                : ""));
    }
}
