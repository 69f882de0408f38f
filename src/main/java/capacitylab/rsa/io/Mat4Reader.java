package capacitylab.rsa.io;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Reads MAT files of version 4: a sequence of matrices, each preceded by five integers and its name.
final class Mat4Reader {
    /// NumPy type codes, indexed by the tens digit of a matrix's type code.
    private static final List<String> ELEMENT_TYPES = List.of("f8", "f4", "i4", "i2", "u2", "u1");

    /// A matrix type, which is the units digit of the type code.
    private static final int MATRIX_TYPE_TEXT = 1;

    private static final int MATRIX_TYPE_SPARSE = 2;
    private static final int MAX_TYPE_CODE = 1052;

    private Mat4Reader() {}

    /// Returns whether a MAT file that starts with `header` has version 4. Later versions start with text.
    static boolean matchesHeader(byte[] header) {
        return header.length >= Integer.BYTES
                && IntStream.range(0, Integer.BYTES).anyMatch(index -> header[index] == 0);
    }

    static Map<String, ArrayFileValue> readVariables(Path file) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file));
        if (Integer.toUnsignedLong(bytes.getInt(0)) > MAX_TYPE_CODE || bytes.getInt(0) == 0) {
            bytes.order(ByteOrder.LITTLE_ENDIAN);
        }
        var sizeLimit = new ArrayFileValue.SizeLimit();
        var variables = new LinkedHashMap<String, ArrayFileValue>();
        while (bytes.hasRemaining()) {
            int typeCode = bytes.getInt();
            List<Integer> dimensions = List.of(bytes.getInt(), bytes.getInt());
            boolean isComplex = bytes.getInt() != 0;
            byte[] nameBytes = new byte[Objects.checkIndex(bytes.getInt(), bytes.remaining())];
            bytes.get(nameBytes);
            int elementCount = sizeLimit.reserveElements(dimensions);
            double[] values = ElementType.parseTypeCode(ELEMENT_TYPES.get(typeCode / 10 % 10))
                    .orElseThrow()
                    .readValues(bytes, isComplex ? 2 * elementCount : elementCount);
            ArrayFileValue value;
            if (isComplex || typeCode % 10 == MATRIX_TYPE_SPARSE) {
                value = ArrayFileValue.Unreadable.ofMatlabClass("complex or sparse array of version 4");
            } else if (typeCode % 10 == MATRIX_TYPE_TEXT) {
                value = decodeCharacters(values, dimensions.getFirst());
            } else {
                value = new ArrayFileValue.NumericArray(dimensions, values, false);
            }
            variables.put(new String(nameBytes, StandardCharsets.ISO_8859_1).trim(), value);
        }
        return variables;
    }

    /// Returns the rows of a column-major matrix of character codes, without their padding.
    static ArrayFileValue decodeCharacters(double[] codes, int rowCount) {
        List<String> rows = IntStream.range(0, Math.min(rowCount, codes.length))
                .mapToObj(row -> IntStream.iterate(row, index -> index < codes.length, index -> index + rowCount)
                        .mapToObj(index -> Character.toString((int) codes[index]))
                        .collect(Collectors.joining())
                        .strip())
                .toList();
        return rows.size() == 1
                ? new ArrayFileValue.StringValue(rows.getFirst())
                : ArrayFileValue.CellArray.ofStrings(rows.stream());
    }
}
