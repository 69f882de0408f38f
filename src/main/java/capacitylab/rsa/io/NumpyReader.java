package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.Rdm;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.commons.io.EndianUtils;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/// Reads NumPy `.npy` files and `.npz` archives. Pickled objects are never deserialised.
final class NumpyReader {
    private static final byte[] MAGIC = "\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1);
    private static final int MAX_HEADER_BYTES = 10_000;
    private static final int MAX_STRING_LENGTH = 1000;
    private static final Pattern TYPE_PATTERN = Pattern.compile("'descr':\\s*'([<>|=])([a-zA-Z])(\\d{0,4})'");
    private static final Pattern SHAPE_PATTERN = Pattern.compile("'shape':\\s*\\(([\\d,\\s]*)\\)");

    private final ArrayFileValue.SizeLimit sizeLimit = new ArrayFileValue.SizeLimit();

    private final StoredArray.Reducer reducer;

    private NumpyReader(StoredArray.Reducer reducer) {
        this.reducer = reducer;
    }

    static Map<String, ArrayFileValue> readArrayFile(Path file, StoredArray.Reducer reducer) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Map.of(
                    FilenameUtils.getBaseName(file.toString()),
                    new NumpyReader(reducer).readArray(in, () -> Files.newInputStream(file), true));
        }
    }

    static Map<String, ArrayFileValue> readArchive(Path file, StoredArray.Reducer reducer) throws IOException {
        var reader = new NumpyReader(reducer);
        var values = new LinkedHashMap<String, ArrayFileValue>();
        try (var zip = new ZipFile(file.toFile())) {
            for (ZipEntry entry : Collections.list(zip.entries())) {
                try (InputStream in = zip.getInputStream(entry)) {
                    values.put(
                            Strings.CS.removeEnd(entry.getName(), ".npy"),
                            reader.readArray(
                                    in, () -> zip.getInputStream(entry), entry.getMethod() == ZipEntry.STORED));
                }
            }
        }
        return values;
    }

    /// @param opener returns another stream of the same bytes as `in`
    /// @param isSeekable as in [StoredArray]
    private ArrayFileValue readArray(InputStream in, IOSupplier<InputStream> opener, boolean isSeekable)
            throws IOException {
        byte[] preamble = IOUtils.toByteArray(in, MAGIC.length + 2);
        int headerLength = preamble[MAGIC.length] == 1
                ? EndianUtils.readSwappedUnsignedShort(in)
                : EndianUtils.readSwappedInteger(in);
        if (!Arrays.equals(preamble, 0, MAGIC.length, MAGIC, 0, MAGIC.length) || headerLength > MAX_HEADER_BYTES) {
            throw new UserFacingException("it is not a NumPy array");
        }
        String header = new String(IOUtils.toByteArray(in, headerLength), StandardCharsets.UTF_8);
        Matcher typeMatcher = TYPE_PATTERN.matcher(header);
        Matcher shapeMatcher = SHAPE_PATTERN.matcher(header);
        if (!typeMatcher.find() || !shapeMatcher.find()) {
            return new ArrayFileValue.Unreadable("a structured array", "Save an unstructured array of floats", false);
        }
        List<Integer> dimensions = Stream.of(StringUtils.split(shapeMatcher.group(1), ", "))
                .map(Integer::valueOf)
                .toList();
        ByteOrder byteOrder = typeMatcher.group(1).equals(">") ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
        String kind = typeMatcher.group(2);
        boolean isRowMajor = !header.matches("(?s).*'fortran_order':\\s*True.*");
        Optional<ElementType> elementType = ElementType.parseTypeCode(kind + typeMatcher.group(3));
        if (elementType.isPresent()) {
            int dataOffset =
                    preamble.length + (preamble[MAGIC.length] == 1 ? Short.BYTES : Integer.BYTES) + headerLength;
            try (var source = new StreamValueSource(
                    () -> new BufferedInputStream(opener.get()), dataOffset, elementType.get(), byteOrder)) {
                Optional<ArrayFileValue> reduced =
                        reducer.reduceArray(new StoredArray(dimensions, isRowMajor, isSeekable, source));
                if (reduced.isPresent()) {
                    return reduced.get();
                }
            }
        }
        int elementCount = sizeLimit.reserveElements(dimensions);
        if (kind.equals("O")) {
            return new ArrayFileValue.Unreadable(
                    "pickled Python objects",
                    "Save names as np.array(names, dtype=str), and numbers as floats",
                    elementCount >= Rdm.MIN_STIMULUS_COUNT);
        }
        if (kind.equals("U") || kind.equals("S")) {
            return readStrings(in, elementCount, Integer.parseInt(typeMatcher.group(3)), kind.equals("S"), byteOrder);
        }
        if (elementType.isEmpty()) {
            return new ArrayFileValue.Unreadable(
                    "an array of the type " + kind + typeMatcher.group(3), "Save it as floats", false);
        }
        ByteBuffer bytes = ByteBuffer.wrap(in.readNBytes(
                        Math.multiplyExact(elementCount, elementType.get().byteCount())))
                .order(byteOrder);
        return new ArrayFileValue.NumericArray(
                dimensions, elementType.get().readValues(bytes, elementCount), isRowMajor);
    }

    private static ArrayFileValue readStrings(
            InputStream in, int elementCount, int length, boolean isBytes, ByteOrder byteOrder) throws IOException {
        if (length > MAX_STRING_LENGTH || elementCount > Rdm.MAX_STIMULUS_COUNT) {
            return new ArrayFileValue.Unreadable(
                    "strings of over " + MAX_STRING_LENGTH + " characters, or too many",
                    "Save shorter names",
                    elementCount <= Rdm.MAX_STIMULUS_COUNT);
        }
        Charset utf32 = byteOrder.equals(ByteOrder.BIG_ENDIAN) ? StandardCharsets.UTF_32BE : StandardCharsets.UTF_32LE;
        var strings = new ArrayList<String>();
        for (int index = 0; index < elementCount; index++) {
            byte[] padded = IOUtils.toByteArray(in, isBytes ? length : 4 * length);
            strings.add(StringUtils.stripEnd(new String(padded, isBytes ? StandardCharsets.UTF_8 : utf32), "\0"));
        }
        return elementCount == 1
                ? new ArrayFileValue.StringValue(strings.getFirst())
                : ArrayFileValue.CellArray.ofStrings(strings.stream());
    }
}
