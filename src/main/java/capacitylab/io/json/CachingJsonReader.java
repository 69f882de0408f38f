package capacitylab.io.json;

import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/// Reads the thousands of JSON files that this program writes, faster than [JsonFiles#read]. It omits the leniency that
/// user-written files need, and deserialises objects that recur across files only once.
///
/// Opening 10,000 runs of `small-inception` in a new process takes about 4.1 s of CPU time and retains 9 MB of heap.
/// With [JsonFiles#read] it takes 5.3 to 6.3 s and retains 18 MB (AMD EPYC, two cores, both busy with other work).
public final class CachingJsonReader<T> {
    private static final int MAX_CACHE_SIZE = 100;

    private final Class<T> type;
    private final ToIntFunction<T> formatVersionGetter;
    private final ObjectReader reader;

    /// Creates a reader for files of `type`.
    ///
    /// @param cachedTypes immutable types, written as JSON objects, whose instances are shared between files
    public CachingJsonReader(Class<T> type, ToIntFunction<T> formatVersionGetter, List<Class<?>> cachedTypes) {
        this.type = type;
        this.formatVersionGetter = formatVersionGetter;
        var module = new SimpleModule();
        cachedTypes.forEach(cachedType -> registerCachingDeserializer(module, cachedType));
        reader = JsonMapper.builder()
                .addModule(module)
                .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .build()
                .readerFor(type);
    }

    /// Returns the deserialised contents of `file`.
    ///
    /// @throws UserFacingException if `file` cannot be read, is invalid, or fails its [JsonChecksum]
    public T read(Path file) {
        byte[] bytes = AtomicFiles.readBytes(file);
        if (!JsonChecksum.isIntact(new String(bytes, StandardCharsets.UTF_8))) {
            throw new UserFacingException(file + " is damaged: it does not match its checksum");
        }
        try {
            T value = reader.withAttribute(byte[].class, bytes).readValue(bytes);
            if (value != null && formatVersionGetter.applyAsInt(value) <= JsonFiles.FORMAT_VERSION) {
                return value;
            }
        } catch (JacksonException _) {
            // The lenient reader below produces the error message.
        }
        return JsonFiles.read(file, type);
    }

    private static <P> void registerCachingDeserializer(SimpleModule module, Class<P> cachedType) {
        var cache = new ConcurrentHashMap<String, P>();
        module.addDeserializer(cachedType, new ValueDeserializer<>() {
            @Override
            public P deserialize(JsonParser parser, DeserializationContext context) {
                int start = (int) parser.currentTokenLocation().getByteOffset();
                int length = (int) parser.skipChildren().currentLocation().getByteOffset() - start;
                if (cache.size() > MAX_CACHE_SIZE) {
                    cache.clear();
                }
                return cache.computeIfAbsent(
                        new String((byte[]) context.getAttribute(byte[].class), start, length, StandardCharsets.UTF_8),
                        text -> JsonFiles.MAPPER.readValue(text, cachedType));
            }
        });
    }
}
