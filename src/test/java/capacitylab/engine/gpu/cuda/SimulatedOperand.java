package capacitylab.engine.gpu.cuda;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/// An operand of a simulated library. It holds float32 values, or bf16 if `isBf16`. Reads truncate to TF32 if
/// `isTf32`.
record SimulatedOperand(MemorySegment bytes, boolean isBf16, boolean isTf32) {
    float[] readValues() {
        float[] values = new float[(int) bytes.byteSize() / (isBf16 ? 2 : 4)];
        for (int i = 0; i < values.length; i++) {
            int bits = isBf16
                    ? bytes.getAtIndex(ValueLayout.JAVA_SHORT, i) << 16
                    : bytes.getAtIndex(ValueLayout.JAVA_INT, i);
            values[i] = Float.intBitsToFloat(isTf32 ? bits & ~0x1FFF : bits);
        }
        return values;
    }

    /// Stores `alpha` times the sums, plus `beta` times the old values.
    void writeScaledSum(float[] sums, float alpha, float beta) {
        float[] oldValues = new SimulatedOperand(bytes, isBf16, false).readValues();
        for (int i = 0; i < sums.length; i++) {
            int bits = Float.floatToRawIntBits(alpha * sums[i] + (beta == 0 ? 0 : beta * oldValues[i]));
            if (isBf16) {
                bytes.setAtIndex(ValueLayout.JAVA_SHORT, i, (short) ((bits + 0x8000) >> 16));
            } else {
                bytes.setAtIndex(ValueLayout.JAVA_INT, i, bits);
            }
        }
    }
}
