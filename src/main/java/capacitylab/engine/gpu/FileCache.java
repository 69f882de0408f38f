package capacitylab.engine.gpu;

import capacitylab.error.UserFacingException;
import java.nio.file.Path;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;

/// A directory with one file for each key, named by the key's hash.
///
/// @param extension the files' extension, without the dot
public record FileCache(Path directory, String extension) {
    private static final int HASH_LENGTH = 16;

    /// Returns the file for `key`, which need not exist. The name must stay the same in every release, because a
    /// seed's results are reproducible only while its GPU's stored algorithm choices are found.
    public Path resolveFile(String key) {
        return directory.resolve(DigestUtils.sha256Hex(key).substring(0, HASH_LENGTH) + "." + extension);
    }

    /// Returns the stored value for `key`, or else computes and stores it. Nothing is stored if `computation` throws.
    ///
    /// @param key every input that the value depends on
    /// @param reader throws [UserFacingException] if the file is missing or invalid
    /// @param writer throws [UserFacingException] if the file cannot be written
    public <T> T getOrCompute(
            String key, Supplier<T> computation, Function<Path, T> reader, BiConsumer<Path, T> writer) {
        Path file = resolveFile(key);
        try {
            return reader.apply(file);
        } catch (UserFacingException _) {
            T value = computation.get();
            try {
                writer.accept(file, value);
            } catch (UserFacingException _) {
                // If the directory is not writable, the next call repeats the computation.
            }
            return value;
        }
    }
}
