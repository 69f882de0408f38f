package capacitylab.data.cifar;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/// Lists the strings, integers and booleans in a Python pickle of protocol 2, in their order. It has no stack and
/// builds no object: opcodes that import or call are skipped like all others, so nothing is ever executed.
///
/// Every method throws an unchecked exception if the pickle has another structure.
final class PickleScanner {
    /// The opcodes without an argument, except the booleans.
    private static final String NO_ARGUMENT_OPCODES = "(})]Nabestu0R\u0085\u0086\u0087";

    private final List<Object> literals = new ArrayList<>();

    PickleScanner(byte[] pickle) {
        ByteBuffer in = ByteBuffer.wrap(pickle).order(ByteOrder.LITTLE_ENDIAN);
        for (int opcode = readByte(in); opcode != '.'; opcode = readByte(in)) {
            switch (opcode) {
                case 'K' -> literals.add(readByte(in));
                case 'M' -> literals.add(Short.toUnsignedInt(in.getShort()));
                case 'J' -> literals.add(in.getInt());
                case 'U' -> literals.add(readBytes(in, readByte(in)));
                case 'T', 'X' -> literals.add(readBytes(in, in.getInt()));
                case 0x88, 0x89 -> literals.add(opcode == 0x88);
                // These are PROTO and the memo opcodes.
                case 0x80, 'q', 'h' -> readBytes(in, 1);
                case 'r', 'j' -> readBytes(in, Integer.BYTES);
                // This is LONG1, which an array's shape may use.
                case 0x8A -> readBytes(in, readByte(in));
                // GLOBAL has a line for the module and one for the name.
                case 'c' -> {
                    for (int lineCount = 0; lineCount < 2; ) {
                        lineCount += in.get() == '\n' ? 1 : 0;
                    }
                }
                default -> {
                    if (NO_ARGUMENT_OPCODES.indexOf(opcode) < 0) {
                        throw new IllegalArgumentException("Unsupported pickle opcode " + opcode);
                    }
                }
            }
        }
    }

    /// Returns the list of `count` integers under the dictionary key `key`.
    List<Integer> getIntegers(String key, int count) {
        return getLiteralsAfter(key).subList(0, count).stream()
                .map(Integer.class::cast)
                .toList();
    }

    /// Returns the list of `count` strings under the dictionary key `key`.
    List<String> getStrings(String key, int count) {
        return getLiteralsAfter(key).subList(0, count).stream()
                .map(literal -> StandardCharsets.UTF_8
                        .decode(((ByteBuffer) literal).duplicate())
                        .toString())
                .toList();
    }

    /// Returns the bytes of the NumPy array under `key`, row by row.
    ByteBuffer getByteMatrix(String key, int rowCount, int columnCount) {
        List<Object> followingLiterals = getLiteralsAfter(key);
        int index = 0;
        while (!(followingLiterals.get(index) instanceof ByteBuffer bytes
                && bytes.remaining() == rowCount * columnCount)) {
            index++;
        }
        // In an array's state, the flag for Fortran order comes directly before the bytes.
        if (!followingLiterals.get(index - 1).equals(true)) {
            return bytes;
        }
        ByteBuffer transposed = ByteBuffer.allocate(bytes.remaining());
        for (int i = 0; i < transposed.capacity(); i++) {
            transposed.put(i, bytes.get(i % columnCount * rowCount + i / columnCount));
        }
        return transposed;
    }

    private List<Object> getLiteralsAfter(String key) {
        int index = literals.indexOf(StandardCharsets.UTF_8.encode(key));
        if (index < 0) {
            throw new IllegalArgumentException("The pickle has no key " + key);
        }
        return literals.subList(index + 1, literals.size());
    }

    private static int readByte(ByteBuffer in) {
        return Byte.toUnsignedInt(in.get());
    }

    private static ByteBuffer readBytes(ByteBuffer in, int length) {
        ByteBuffer bytes = in.slice(in.position(), length);
        in.position(in.position() + length);
        return bytes;
    }
}
