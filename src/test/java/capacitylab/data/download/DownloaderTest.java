package capacitylab.data.download;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// Tests downloads against a server that each test starts on the loopback address. No request goes to any other host.
@Timeout(120)
class DownloaderTest {
    private static final byte[] CONTENT = createContent();
    private static final String SHA256 = DigestUtils.sha256Hex(CONTENT);
    private static final InetSocketAddress LOOPBACK = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    private static final HuggingFaceFile MODEL =
            new HuggingFaceFile("lab/net", "abc123", "model.bin", CONTENT.length, SHA256);

    @TempDir
    Path directory;

    private final List<Integer> requestedOffsets = new CopyOnWriteArrayList<>();

    /// The HTTP statuses to return before the content is served.
    private final Queue<Integer> errorStatuses = new ConcurrentLinkedQueue<>();

    private volatile boolean rangeSupported = true;
    private volatile int maxBodyBytes = CONTENT.length;
    private HttpServer server;
    private Path file;

    private static byte[] createContent() {
        byte[] content = new byte[400_000];
        new Random(1).nextBytes(content);
        return content;
    }

    @BeforeEach
    void startHttpServer() throws IOException {
        file = directory.resolve("data/file");
        startServer(HttpServer.create(LOOPBACK, 0));
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    private void startServer(HttpServer newServer) {
        server = newServer;
        server.createContext("/moved", exchange -> {
            exchange.getResponseHeaders().add("Location", "/file");
            exchange.sendResponseHeaders(308, -1);
            exchange.close();
        });
        server.createContext("/file", this::serveContent);
        server.start();
    }

    private void serveContent(HttpExchange exchange) throws IOException {
        try (exchange) {
            String range = exchange.getRequestHeaders().getFirst("Range");
            int offset = range == null || !rangeSupported ? 0 : Integer.parseInt(range.replaceAll("\\D", ""));
            requestedOffsets.add(offset);
            if (!errorStatuses.isEmpty()) {
                exchange.sendResponseHeaders(errorStatuses.remove(), -1);
                return;
            }
            exchange.getResponseHeaders()
                    .add("Content-Range", "bytes %d-%d/%d".formatted(offset, CONTENT.length - 1, CONTENT.length));
            // A truncated body is chunked, so that the client sees its end immediately.
            exchange.sendResponseHeaders(
                    offset > 0 ? 206 : 200, maxBodyBytes < CONTENT.length ? 0 : CONTENT.length - offset);
            exchange.getResponseBody().write(CONTENT, offset, Math.min(maxBodyBytes, CONTENT.length - offset));
        }
    }

    private String getServerUrl() {
        return (server instanceof HttpsServer ? "https" : "http") + "://localhost:"
                + server.getAddress().getPort();
    }

    private void download(Map<String, String> environment, TaskMonitor monitor) {
        new Downloader(environment, CONTENT.length, SHA256, monitor, Duration.ZERO)
                .download(List.of(URI.create(getServerUrl() + "/moved")), file);
    }

    private void download() {
        download(Map.of(), TaskMonitor.createSilent());
    }

    private void writePartialFile(byte[] bytes) throws IOException {
        Files.write(Files.createDirectories(file.getParent()).resolve("file.partial"), bytes);
    }

    private SSLContext createSelfSignedContext() throws Exception {
        Path keyStoreFile = directory.resolve("keys.p12");
        Process keytool = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString(),
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=localhost",
                        "-ext",
                        "san=dns:localhost",
                        "-storepass",
                        "secret",
                        "-keystore",
                        keyStoreFile.toString())
                .start();
        assertThat(keytool.waitFor()).isZero();
        KeyStore keyStore = KeyStore.getInstance(keyStoreFile.toFile(), "secret".toCharArray());
        var keyManagers = KeyManagerFactory.getInstance("PKIX");
        keyManagers.init(keyStore, "secret".toCharArray());
        var trustManagers = TrustManagerFactory.getInstance("PKIX");
        trustManagers.init(keyStore);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keyManagers.getKeyManagers(), trustManagers.getTrustManagers(), null);
        return context;
    }

    @Test
    void httpsDownloadResumesAfterProxyDisconnects() throws Exception {
        SSLContext context = createSelfSignedContext();
        HttpsServer httpsServer = HttpsServer.create(LOOPBACK, 0);
        httpsServer.setHttpsConfigurator(new HttpsConfigurator(context));
        stopServer();
        startServer(httpsServer);
        SSLSocketFactory originalSocketFactory = HttpsURLConnection.getDefaultSSLSocketFactory();
        HttpsURLConnection.setDefaultSSLSocketFactory(context.getSocketFactory());
        try (var proxy = new LoopbackProxy(httpsServer.getAddress().getPort(), 100_000)) {
            proxy.remainingDisconnectCount.set(3);
            download(Map.of("https_proxy", proxy.getUrl()), TaskMonitor.createSilent());
            assertThat(proxy.remainingDisconnectCount).hasValue(0);
        } finally {
            HttpsURLConnection.setDefaultSSLSocketFactory(originalSocketFactory);
        }
        assertThat(file).hasBinaryContent(CONTENT);
        assertThat(requestedOffsets).hasSize(4).isSorted().doesNotHaveDuplicates();
        assertThat(file.getParent().toFile().list()).containsExactly("file");
    }

    @Test
    void cancelledDownloadResumes() {
        var token = new CancellationToken();
        assertThatThrownBy(() -> download(Map.of(), new TaskMonitor(_ -> token.cancel(), token)))
                .isInstanceOf(CancellationException.class);
        assertThat(file).doesNotExist();
        download();
        assertThat(file).hasBinaryContent(CONTENT);
        assertThat(requestedOffsets.getLast()).isPositive();
    }

    @Test
    void attemptsThatMakeProgressAreNotLimited() {
        maxBodyBytes = 40_000;
        download();
        assertThat(file).hasBinaryContent(CONTENT);
        assertThat(requestedOffsets).hasSize(10);
    }

    @Test
    void downloadRestartsIfServerIgnoresRange() throws IOException {
        writePartialFile(Arrays.copyOf(CONTENT, 1000));
        rangeSupported = false;
        download();
        assertThat(file).hasBinaryContent(CONTENT);
    }

    @Test
    void damagedPartialFileIsDownloadedAgain() throws IOException {
        writePartialFile(new byte[1000]);
        download();
        assertThat(file).hasBinaryContent(CONTENT);
        assertThat(requestedOffsets).containsExactly(1000, 0);
    }

    @Test
    void temporaryErrorsAreRetried() {
        errorStatuses.addAll(List.of(503, 429, 502));
        download();
        assertThat(file).hasBinaryContent(CONTENT);
    }

    @Test
    void stalledDownloadReportsSavedFraction() {
        rangeSupported = false;
        maxBodyBytes = 100_000;
        assertThatThrownBy(this::download)
                .hasMessageContainingAll("closed early", "continue from 25.0 %", "import a copy");
        assertThat(requestedOffsets).hasSize(7);
        assertThat(file).doesNotExist();
    }

    @Test
    void concurrentDownloadToSameFileIsRejected() {
        download(
                Map.of(),
                new TaskMonitor(
                        _ -> assertThatThrownBy(this::download).hasMessageContaining("already being downloaded")));
        assertThat(file).hasBinaryContent(CONTENT);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "''| true",
                "*| false",
                "other.test, .example.test| false",
                "EXAMPLE.test| false",
                "ample.test| true"
            })
    void noProxyMatchesDomainSuffixes(String noProxy, boolean proxied) {
        var connector =
                new HttpConnector(new Environment(Map.of("HTTPS_PROXY", "localhost:3128", "no_proxy", noProxy)));
        assertThat(connector
                        .findProxy(URI.create("https://www.example.test/file"))
                        .isPresent())
                .isEqualTo(proxied);
    }

    @Test
    void malformedProxyErrorOmitsPassword() {
        assertThatThrownBy(() ->
                        download(Map.of("http_proxy", "http://me:top secret@localhost"), TaskMonitor.createSilent()))
                .hasMessageContaining("http_proxy must have the form")
                .hasMessageNotContaining("secret");
    }

    @ParameterizedTest
    @CsvSource({"abc123", "main"})
    void modelDownloadsFromHfEndpointAtEitherRevision(String revision) {
        server.createContext("/lab/net/resolve/" + revision + "/model.bin", this::serveContent);
        MODEL.downloadTo(
                file,
                Map.of("HF_ENDPOINT", getServerUrl() + "/", "HF_HOME", directory.toString()),
                TaskMonitor.createSilent());
        assertThat(file).hasBinaryContent(CONTENT);
    }

    @Test
    void hubCacheIsUsedOnlyIfIntact() throws IOException {
        Path cachedFile = Files.createDirectories(directory.resolve("hub/models--lab--net/snapshots/def456"))
                .resolve("model.bin");
        Map<String, String> environment = Map.of("HF_ENDPOINT", getServerUrl(), "HF_HOME", directory.toString());
        Files.write(cachedFile, new byte[CONTENT.length]);
        assertThatThrownBy(() -> MODEL.downloadTo(file, environment, TaskMonitor.createSilent()))
                .hasMessageContaining("no such file");
        Files.write(cachedFile, CONTENT);
        MODEL.downloadTo(file, environment, TaskMonitor.createSilent());
        assertThat(file).hasBinaryContent(CONTENT);
    }
}
