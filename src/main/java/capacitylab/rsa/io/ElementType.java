package capacitylab.rsa.io;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/// A binary number format, identified by its NumPy type code: a letter for the kind, and the size in bytes.
record ElementType(int byteCount, ToDoubleFunction<ByteBuffer> decoder) {
    private static final int EXTENDED_EXPONENT_BIAS = 16_383;

    /// Returns the type for `code`, or empty if it is not a real or complex number type.
    static Optional<ElementType> parseTypeCode(String code) {
        return Optional.ofNullable(findDecoder(code))
                .map(decoder -> new ElementType(Integer.parseInt(code.substring(1)), decoder));
    }

    /// Reads `count` numbers from the position of `bytes`. A number with a non-zero imaginary part becomes NaN.
    double[] readValues(ByteBuffer bytes, int count) {
        if ((long) count * byteCount > bytes.remaining()) {
            throw new BufferUnderflowException();
        }
        double[] values = new double[count];
        Arrays.setAll(values, _ -> decoder.applyAsDouble(bytes));
        return values;
    }

    /// Reads `count` numbers from the position of `bytes` into `target`, from `offset` on.
    void readFloats(ByteBuffer bytes, float[] target, int offset, int count) {
        for (int i = 0; i < count; i++) {
            target[offset + i] = (float) decoder.applyAsDouble(bytes);
        }
    }

    private static @Nullable ToDoubleFunction<ByteBuffer> findDecoder(String code) {
        return switch (code) {
            case "f2" -> bytes -> Float.float16ToFloat(bytes.getShort());
            case "f4" -> ByteBuffer::getFloat;
            case "f8" -> ByteBuffer::getDouble;
            case "f16" -> ElementType::decodeExtended;
            case "b1", "i1" -> ByteBuffer::get;
            case "i2" -> ByteBuffer::getShort;
            case "i4" -> ByteBuffer::getInt;
            case "i8" -> bytes -> (double) bytes.getLong();
            case "u1" -> bytes -> Byte.toUnsignedInt(bytes.get());
            case "u2" -> ByteBuffer::getChar;
            case "u4" -> bytes -> (double) Integer.toUnsignedLong(bytes.getInt());
            case "u8" -> bytes -> convertUnsigned(bytes.getLong());
            case "c8" -> createComplexDecoder(ByteBuffer::getFloat);
            case "c16" -> createComplexDecoder(ByteBuffer::getDouble);
            case "c32" -> createComplexDecoder(ElementType::decodeExtended);
            default -> null;
        };
    }

    private static ToDoubleFunction<ByteBuffer> createComplexDecoder(ToDoubleFunction<ByteBuffer> componentDecoder) {
        return bytes -> {
            double real = componentDecoder.applyAsDouble(bytes);
            return componentDecoder.applyAsDouble(bytes) == 0 ? real : Double.NaN;
        };
    }

    /// Decodes an x86 80-bit long double that is padded to 16 bytes. That format has an explicit leading
    /// significand bit, so a value without it is in another format and becomes NaN.
    private static double decodeExtended(ByteBuffer bytes) {
        long significand = bytes.getLong();
        short signAndExponent = (short) bytes.getLong();
        int exponent = signAndExponent & 0x7FFF;
        if (exponent == 0x7FFF || (exponent != 0 && significand >= 0)) {
            return Double.NaN;
        }
        double magnitude =
                Math.scalb(convertUnsigned(significand), exponent - EXTENDED_EXPONENT_BIAS - (Long.SIZE - 1));
        return signAndExponent < 0 ? -magnitude : magnitude;
    }

    private static double convertUnsigned(long bits) {
        return (double) bits + (bits < 0 ? 0x1p64 : 0);
    }
}
