package capacitylab.data.download;

import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.task.TaskMonitor;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/// A file of a model on the Hugging Face Hub. It uses the environment variables and the cache of the official Hub
/// client.
///
/// @param repository the repository ID, such as `timm/resnet50.a1_in1k`
/// @param revision the commit that `expectedBytes` and `sha256` belong to
public record HuggingFaceFile(String repository, String revision, String fileName, long expectedBytes, String sha256) {
    /// Returns the URL of the pinned revision, under `HF_ENDPOINT` if that is set.
    public URI getUri() {
        return resolveUri(new Environment(System.getenv()), revision);
    }

    /// Copies the content to `file` from the Hub's cache if the cached copy matches `sha256`, and otherwise
    /// downloads it.
    ///
    /// @param monitor receives the completed fraction, 0 to 1
    public void downloadTo(Path file, TaskMonitor monitor) {
        downloadTo(file, System.getenv(), monitor);
    }

    void downloadTo(Path file, Map<String, String> variables, TaskMonitor monitor) {
        var environment = new Environment(variables);
        Optional<Path> cachedFile = findCachedCopy(environment);
        if (cachedFile.isPresent()) {
            AtomicFiles.replace(file, out -> Files.copy(cachedFile.get(), out));
            monitor.reportProgress(1);
        } else {
            // Some mirrors serve only the main branch. The checksum still pins the content.
            new Downloader(variables, expectedBytes, sha256, monitor)
                    .download(List.of(resolveUri(environment, revision), resolveUri(environment, "main")), file);
        }
    }

    private URI resolveUri(Environment environment, String reference) {
        String endpoint = environment.findFirst("HF_ENDPOINT").orElse("https://huggingface.co");
        try {
            var uri = new URI(
                    String.join("/", StringUtils.stripEnd(endpoint, "/"), repository, "resolve", reference, fileName));
            if (uri.getScheme() == null || uri.getHost() == null) {
                throw new URISyntaxException(endpoint, "No scheme or host");
            }
            return uri;
        } catch (URISyntaxException e) {
            throw new UserFacingException(
                    "HF_ENDPOINT must be a URL that starts with https://, but is '" + endpoint + "'", e);
        }
    }

    /// Returns a cached copy whose checksum matches, from any snapshot.
    private Optional<Path> findCachedCopy(Environment environment) {
        Path snapshots = findCacheDirectory(environment)
                .resolve("models--" + repository.replace("/", "--"))
                .resolve("snapshots");
        try (Stream<Path> revisions = Files.list(snapshots)) {
            return revisions
                    .map(snapshot -> snapshot.resolve(fileName))
                    .filter(this::isIntact)
                    .findFirst();
        } catch (IOException _) {
            return Optional.empty();
        }
    }

    private boolean isIntact(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return Files.size(file) == expectedBytes
                    && DigestUtils.sha256Hex(in).equals(sha256);
        } catch (IOException _) {
            return false;
        }
    }

    private static Path findCacheDirectory(Environment environment) {
        String directory = environment
                .findFirst("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE")
                .or(() -> environment.findFirst("HF_HOME").map(home -> home + "/hub"))
                .orElseGet(() -> environment.findFirst("XDG_CACHE_HOME").orElse("~/.cache") + "/huggingface/hub");
        return Path.of(
                directory.startsWith("~") ? System.getProperty("user.home") + directory.substring(1) : directory);
    }
}
