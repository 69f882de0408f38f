package capacitylab.run;

import capacitylab.engine.ModelState;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.zip.CRC32C;
import org.apache.commons.io.EndianUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/// Reads and writes safetensors files: an eight-byte header length, a JSON header, and the tensors' little-endian
/// values. Files written by this class have a checksum in their metadata, which is verified on opening.
public final class SafeTensorsFile implements AutoCloseable {
    private static final long MAX_HEADER_BYTES = 16 << 20;
    private static final String METADATA_KEY = "__metadata__";
    private static final String CHECKSUM_KEY = "crc32c";

    private final Path file;
    private final String remedy;
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment values;
    private final JsonNode header;

    /// Opens and memory-maps `file`.
    ///
    /// @param remedy the advice to append to the error message if the file is damaged
    public SafeTensorsFile(Path file, String remedy) {
        this.file = file;
        this.remedy = remedy;
        try (FileChannel channel = AtomicFiles.readWithRetry(() -> FileChannel.open(file))) {
            MemorySegment contents = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
            long headerLength = contents.get(ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN), 0);
            Objects.checkIndex(headerLength, MAX_HEADER_BYTES);
            header = JsonFiles.MAPPER.readTree(
                    contents.asSlice(Long.BYTES, headerLength).toArray(ValueLayout.JAVA_BYTE));
            values = contents.asSlice(Long.BYTES + headerLength);
        } catch (IOException e) {
            arena.close();
            throw UserFacingException.fromIoError("read " + file, e);
        } catch (IndexOutOfBoundsException | JacksonException e) {
            arena.close();
            throw createDamageException(e);
        }
        if (!getMetadata(CHECKSUM_KEY).isEmpty() && !matchesChecksum()) {
            arena.close();
            throw new UserFacingException(file + " is damaged: it does not match its checksum. " + remedy);
        }
    }

    /// Atomically replaces `file` with the tensors of `state` that `shapes` names, in that order, as float32
    /// values.
    public static void write(
            Path file, Map<String, String> metadata, SequencedMap<String, List<Integer>> shapes, ModelState state) {
        ObjectNode header = JsonFiles.MAPPER.createObjectNode();
        ObjectNode metadataNode = header.putObject(METADATA_KEY);
        new TreeMap<>(metadata).forEach(metadataNode::put);
        long offset = 0;
        for (var entry : shapes.entrySet()) {
            long endOffset = offset + (long) Float.BYTES * state.getTensor(entry.getKey()).length;
            ObjectNode tensor = header.putObject(entry.getKey()).put("dtype", "F32");
            tensor.set("shape", JsonFiles.MAPPER.valueToTree(entry.getValue()));
            tensor.putArray("data_offsets").add(offset).add(endOffset);
            offset = endOffset;
        }
        metadataNode.put(
                CHECKSUM_KEY, computeChecksum(header, name -> ByteBuffer.wrap(toBytes(state.getTensor(name)))));
        byte[] json = JsonFiles.MAPPER.writeValueAsBytes(header);
        // Padding the header to eight bytes aligns the tensors, for readers that map the file.
        byte[] padding = " ".repeat(-json.length & 7).getBytes(StandardCharsets.UTF_8);
        AtomicFiles.replace(file, out -> {
            EndianUtils.writeSwappedLong(out, (long) json.length + padding.length);
            out.write(json);
            out.write(padding);
            for (String name : shapes.keySet()) {
                out.write(toBytes(state.getTensor(name)));
            }
        });
    }

    /// Returns the metadata entry `key`, or an empty string if it is absent.
    public String getMetadata(String key) {
        return header.path(METADATA_KEY).path(key).asString("");
    }

    /// Parses the metadata entry `key` as JSON of `type`.
    public <T> T parseMetadata(String key, Class<T> type) {
        try {
            return JsonFiles.bindTree(file.toString(), JsonFiles.MAPPER.readTree(getMetadata(key)), type);
        } catch (JacksonException e) {
            throw createDamageException(e);
        }
    }

    public boolean hasTensor(String name) {
        return header.has(name);
    }

    /// Returns the values of the tensor `name`.
    ///
    /// @throws UserFacingException unless the file has a float32 tensor of that name and `shape`
    public float[] readTensor(String name, List<Integer> shape) {
        JsonNode tensor = header.path(name);
        List<Integer> actualShape = tensor.path("shape")
                .valueStream()
                .map(length -> length.asInt(-1))
                .toList();
        if (!tensor.path("dtype").asString("").equals("F32") || !actualShape.equals(shape)) {
            throw new UserFacingException(
                    "%s has no float32 tensor %s of the shape %s. %s".formatted(file, name, shape, remedy));
        }
        long startOffset = tensor.path("data_offsets").path(0).asLong(-1);
        long byteCount = (long) Float.BYTES * shape.stream().reduce(1, Math::multiplyExact);
        if (startOffset < 0 || startOffset > values.byteSize() - byteCount) {
            throw new UserFacingException(file + " is damaged: it is truncated. " + remedy);
        }
        return values.asSlice(startOffset, byteCount)
                .toArray(ValueLayout.JAVA_FLOAT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN));
    }

    /// Reads each tensor that `shapes` names, as [#readTensor] does.
    public ModelState readState(Map<String, List<Integer>> shapes) {
        var tensors = new HashMap<String, float[]>();
        shapes.forEach((name, shape) -> tensors.put(name, readTensor(name, shape)));
        return new ModelState(tensors);
    }

    @Override
    public void close() {
        arena.close();
    }

    private boolean matchesChecksum() {
        try {
            return getMetadata(CHECKSUM_KEY).equals(computeChecksum(header, name -> {
                JsonNode offsets = header.path(name).path("data_offsets");
                long startOffset = offsets.path(0).asLong(-1);
                return values.asSlice(startOffset, offsets.path(1).asLong(-1) - startOffset)
                        .asByteBuffer();
            }));
        } catch (IndexOutOfBoundsException _) {
            return false;
        }
    }

    /// Returns the CRC-32C of the other metadata and of each tensor's name and bytes. They are sorted by name, so
    /// the checksum does not depend on the file's layout.
    private static String computeChecksum(JsonNode header, Function<String, ByteBuffer> getTensorBytes) {
        var checksum = new CRC32C();
        JsonNode metadata = header.path(METADATA_KEY);
        for (String key : new TreeSet<>(metadata.propertyNames())) {
            if (!key.equals(CHECKSUM_KEY)) {
                checksum.update((key + metadata.path(key).asString("")).getBytes(StandardCharsets.UTF_8));
            }
        }
        for (String name : new TreeSet<>(header.propertyNames())) {
            if (!name.equals(METADATA_KEY)) {
                checksum.update(name.getBytes(StandardCharsets.UTF_8));
                checksum.update(getTensorBytes.apply(name));
            }
        }
        return HexFormat.of().toHexDigits((int) checksum.getValue());
    }

    private static byte[] toBytes(float[] values) {
        byte[] bytes = new byte[Float.BYTES * values.length];
        ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer().put(values);
        return bytes;
    }

    private UserFacingException createDamageException(RuntimeException cause) {
        return new UserFacingException(file + " is damaged, or is not a safetensors file. " + remedy, cause);
    }
}
