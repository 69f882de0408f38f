package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;

/// Reads MAT files of versions 5 to 7: a header followed by nested tagged elements. Objects and function handles are
/// skipped by their length, and never decoded. The available libraries are unsuitable: MatFileRW fails on a file with
/// a function handle, and MFL on the three-dimensional struct arrays of the RSA toolbox.
final class Mat5Reader {
    private static final int HEADER_BYTES = 128;
    private static final int MAX_VARIABLE_BYTES = 2_000_000_000;

    private static final int TYPE_COMPRESSED = 15;
    private static final int TYPE_UTF8 = 16;

    /// NumPy type codes, indexed by an element's MAT type code. The last two are UTF-16 and UTF-32.
    private static final List<String> ELEMENT_TYPES =
            List.of("", "i1", "u1", "i2", "u2", "i4", "u4", "f4", "", "f8", "", "", "i8", "u8", "", "", "", "u2", "u4");

    private static final int CLASS_CELL = 1;
    private static final int CLASS_STRUCT = 2;
    private static final int CLASS_OBJECT = 3;
    private static final int CLASS_CHAR = 4;
    private static final int CLASS_SPARSE = 5;
    private static final int CLASS_FUNCTION = 16;
    private static final int CLASS_OPAQUE = 17;
    private static final int FLAG_LOGICAL = 0x200;
    private static final int FLAG_COMPLEX = 0x800;

    /// The amount that each cell or field counts towards the size limit, so that a small file cannot exhaust the
    /// memory with empty ones.
    private static final int NODE_COST = 20;

    private final ArrayFileValue.SizeLimit sizeLimit = new ArrayFileValue.SizeLimit();

    private record Element(int type, ByteBuffer data) {}

    private final StoredArray.Reducer reducer;

    private Mat5Reader(StoredArray.Reducer reducer) {
        this.reducer = reducer;
    }

    /// Maps `file` into memory, so that the heap holds only one decompressed variable at a time.
    static Map<String, ArrayFileValue> readVariables(Path file, StoredArray.Reducer reducer) throws IOException {
        if (Files.size(file) > MAX_VARIABLE_BYTES) {
            throw new UserFacingException("it is over 2 GB, the limit for this MAT version. Save it with -v7.3");
        }
        try (Arena arena = Arena.ofConfined();
                FileChannel channel = FileChannel.open(file)) {
            return new Mat5Reader(reducer)
                    .readElements(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena)
                            .asByteBuffer());
        }
    }

    private Map<String, ArrayFileValue> readElements(ByteBuffer bytes) throws IOException {
        bytes.order(bytes.get(HEADER_BYTES - 2) == 'I' ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN)
                .position(HEADER_BYTES);
        var variables = new LinkedHashMap<String, ArrayFileValue>();
        while (bytes.hasRemaining()) {
            Element element = readElement(bytes);
            Map.Entry<String, ArrayFileValue> variable =
                    readMatrix(element.type == TYPE_COMPRESSED ? inflateElement(element.data) : element, 1);
            variables.put(variable.getKey(), variable.getValue());
        }
        // The unnamed variable stores the contents of objects.
        variables.remove("");
        return variables;
    }

    /// Reads the next element. Up to four bytes of data are packed into the eight-byte tag. Other data, unless it
    /// is compressed, is padded to a multiple of eight bytes.
    private static Element readElement(ByteBuffer bytes) {
        int tag = bytes.getInt();
        boolean isSmall = tag >>> 16 != 0;
        int length = isSmall ? tag >>> 16 : bytes.getInt();
        var element =
                new Element(tag & 0xFFFF, bytes.slice(bytes.position(), length).order(bytes.order()));
        int padding = isSmall ? Integer.BYTES - length : element.type == TYPE_COMPRESSED ? 0 : -length & 7;
        bytes.position(Math.min(bytes.limit(), bytes.position() + length + padding));
        return element;
    }

    private static Element inflateElement(ByteBuffer data) throws IOException {
        byte[] compressed = new byte[data.remaining()];
        data.get(compressed);
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(compressed))) {
            return readElement(
                    ByteBuffer.wrap(in.readNBytes(MAX_VARIABLE_BYTES)).order(data.order()));
        }
    }

    private Map.Entry<String, ArrayFileValue> readMatrix(Element matrix, int depth) {
        sizeLimit.reserveElements(List.of(NODE_COST));
        ByteBuffer bytes = matrix.data;
        if (!bytes.hasRemaining() || depth > ArrayFileValue.MAX_NESTING_DEPTH) {
            return Map.entry("", new ArrayFileValue.Empty());
        }
        int flags = readElement(bytes).data.getInt();
        if ((flags & 0xFF) == CLASS_OPAQUE) {
            String name = readText(bytes);
            var _ = readText(bytes); // Skips the name of the type system.
            return Map.entry(name, ArrayFileValue.Unreadable.ofMatlabClass(readText(bytes)));
        }
        List<Integer> dimensions = Arrays.stream(readNumbers(bytes))
                .mapToObj(length -> Objects.checkIndex((int) length, Integer.MAX_VALUE))
                .toList();
        String name = readText(bytes);
        return Map.entry(
                name,
                dimensions.contains(0) ? new ArrayFileValue.Empty() : readContents(bytes, flags, dimensions, depth));
    }

    private ArrayFileValue readContents(ByteBuffer bytes, int flags, List<Integer> dimensions, int depth) {
        if ((flags & FLAG_COMPLEX) != 0) {
            return ArrayFileValue.Unreadable.ofMatlabClass("complex array");
        }
        return switch (flags & 0xFF) {
            case CLASS_OBJECT -> ArrayFileValue.Unreadable.ofMatlabClass("object");
            case CLASS_FUNCTION -> ArrayFileValue.Unreadable.ofMatlabClass("function handle");
            case CLASS_CELL ->
                new ArrayFileValue.CellArray(
                        dimensions,
                        IntStream.range(0, sizeLimit.reserveElements(dimensions))
                                .mapToObj(_ -> readMatrix(readElement(bytes), depth + 1)
                                        .getValue())
                                .toList());
            case CLASS_STRUCT -> readStructs(bytes, dimensions, depth);
            case CLASS_CHAR -> Mat4Reader.decodeCharacters(readNumbers(bytes), dimensions.getFirst());
            case CLASS_SPARSE -> {
                double[] rows = readNumbers(bytes);
                double[] columnStarts = readNumbers(bytes);
                // The values of a logical array are all 1, and MATLAB tags them with the wrong type.
                double[] values = (flags & FLAG_LOGICAL) == 0
                        ? readNumbers(bytes)
                        : Arrays.stream(rows).map(_ -> 1).toArray();
                yield ArrayFileValue.NumericArray.expandSparse(
                        dimensions.getFirst(), rows, columnStarts, values, sizeLimit);
            }
            default -> readNumericArray(readElement(bytes), dimensions);
        };
    }

    private ArrayFileValue readNumericArray(Element element, List<Integer> dimensions) {
        ElementType type = getElementType(element);
        var array = new StoredArray(
                dimensions,
                false,
                true,
                (firstIndex, target) -> type.readFloats(
                        element.data.position(Math.toIntExact(firstIndex * type.byteCount())),
                        target,
                        0,
                        target.length));
        return Uncheck.apply(reducer::reduceArray, array)
                .orElseGet(() -> new ArrayFileValue.NumericArray(
                        dimensions,
                        type.readValues(element.data.rewind(), sizeLimit.reserveElements(dimensions)),
                        false));
    }

    private ArrayFileValue readStructs(ByteBuffer bytes, List<Integer> dimensions, int depth) {
        int nameLength = (int) readNumbers(bytes)[0];
        String paddedNames = readText(bytes);
        List<String> names = IntStream.range(0, paddedNames.length() / Math.max(1, nameLength))
                .mapToObj(index -> StringUtils.substringBefore(
                        paddedNames.substring(index * nameLength, (index + 1) * nameLength), '\0'))
                .toList();
        var items = new ArrayList<Map<String, ArrayFileValue>>();
        for (int elementCount = names.isEmpty() ? 0 : sizeLimit.reserveElements(dimensions);
                items.size() < elementCount; ) {
            var fields = new LinkedHashMap<String, ArrayFileValue>();
            names.forEach(name ->
                    fields.put(name, readMatrix(readElement(bytes), depth + 1).getValue()));
            items.add(fields);
        }
        return items.isEmpty() ? new ArrayFileValue.Empty() : new ArrayFileValue.StructArray(dimensions, items);
    }

    /// Returns the numbers, or the character codes, of the next element.
    private static double[] readNumbers(ByteBuffer bytes) {
        Element element = readElement(bytes);
        if (element.type == TYPE_UTF8) {
            return StandardCharsets.UTF_8
                    .decode(element.data)
                    .codePoints()
                    .asDoubleStream()
                    .toArray();
        }
        ElementType type = getElementType(element);
        return type.readValues(element.data, element.data.remaining() / type.byteCount());
    }

    private static String readText(ByteBuffer bytes) {
        return StandardCharsets.ISO_8859_1.decode(readElement(bytes).data).toString();
    }

    private static ElementType getElementType(Element element) {
        return ElementType.parseTypeCode(ELEMENT_TYPES.get(element.type)).orElseThrow();
    }
}
