package capacitylab.io.file;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/// Reads the resources that are bundled in the jar.
public final class BundledResources {
    private BundledResources() {}

    /// Returns the version number of this release.
    public static String readVersion() {
        return readText("config/version.txt").strip();
    }

    /// Returns the UTF-8 text of the resource at `path`, which is relative to the jar's root.
    public static String readText(String path) {
        try (InputStream in = Objects.requireNonNull(BundledResources.class.getResourceAsStream("/" + path), path)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
