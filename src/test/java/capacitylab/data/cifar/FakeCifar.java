package capacitylab.data.cifar;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.platform.AppDirectories;
import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Random;
import java.util.SequencedMap;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.ArchiveOutputStream;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;

/// A small data set in CIFAR-10's layout, and a loopback server that serves it through a redirect.
public final class FakeCifar implements AutoCloseable {
    static final int IMAGES_PER_BATCH = 20;

    final SequencedMap<String, byte[]> files = new LinkedHashMap<>();
    final byte[] archiveBytes;
    /// The body that the server sends. Its Content-Length is `contentLength`, where 0 selects HTTP 404.
    volatile byte[] responseBody;

    volatile int contentLength;

    private final HttpServer server;

    public FakeCifar() throws IOException {
        var random = new Random(1);
        for (String name : CifarDistribution.OFFICIAL.sha1().keySet()) {
            byte[] batch = new byte[IMAGES_PER_BATCH * 3073];
            random.nextBytes(batch);
            IntStream.range(0, IMAGES_PER_BATCH).forEach(i -> batch[i * 3073] = (byte) (i / 2));
            files.put(name, batch);
        }
        var compressed = new ByteArrayOutputStream();
        try (var out = new GZIPOutputStream(compressed)) {
            out.write(createArchive("tar", "cifar-10-batches-bin/"));
        }
        archiveBytes = compressed.toByteArray();
        responseBody = archiveBytes;
        contentLength = archiveBytes.length;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/moved", exchange -> {
            exchange.getResponseHeaders().add("Location", "/archive");
            exchange.sendResponseHeaders(302, -1);
            exchange.close();
        });
        server.createContext("/archive", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(contentLength == 0 ? 404 : 200, contentLength);
                exchange.getResponseBody().write(responseBody);
            }
        });
        server.start();
    }

    public DataSetRepository createRepository(Path homeDirectory) {
        var sha1 = new LinkedHashMap<String, String>();
        files.forEach((name, bytes) -> sha1.put(name, DigestUtils.sha1Hex(bytes)));
        URI uri = URI.create("http://localhost:" + server.getAddress().getPort() + "/moved");
        return new DataSetRepository(
                new AppDirectories(homeDirectory),
                new CifarDistribution(
                        uri,
                        archiveBytes.length,
                        DigestUtils.sha256Hex(archiveBytes),
                        IMAGES_PER_BATCH,
                        sha1,
                        CifarDistribution.OFFICIAL.pythonMd5()));
    }

    public byte[] createArchive(String format, String prefix) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (ArchiveOutputStream<ArchiveEntry> out =
                new ArchiveStreamFactory().createArchiveOutputStream(format, bytes)) {
            for (var file : files.entrySet()) {
                var tarEntry = new TarArchiveEntry(prefix + file.getKey());
                tarEntry.setSize(file.getValue().length);
                out.putArchiveEntry(format.equals("tar") ? tarEntry : new ZipArchiveEntry(tarEntry.getName()));
                out.write(file.getValue());
                out.closeArchiveEntry();
            }
        }
        return bytes.toByteArray();
    }

    Path writeBatches(Path directory) throws IOException {
        Files.createDirectories(directory);
        for (var file : files.entrySet()) {
            Files.write(directory.resolve(file.getKey()), file.getValue());
        }
        return directory;
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
