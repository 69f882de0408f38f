package capacitylab.rsa.io;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/// A numeric array that a reader has located but not decoded. It is valid only during the call to the [Reducer].
///
/// @param isRowMajor as in [ArrayFileValue.NumericArray]
/// @param isSeekable false if reading an earlier index decompresses the array again from its start
record StoredArray(List<Integer> dimensions, boolean isRowMajor, boolean isSeekable, ValueSource source) {
    /// Supplies the values in storage order.
    @FunctionalInterface
    interface ValueSource {
        /// Fills `target` with the values from `firstIndex` on, in single precision.
        void readValues(long firstIndex, float[] target) throws IOException;
    }

    /// Replaces an array by a summary while the file is read, so that the file need not fit in memory.
    @FunctionalInterface
    interface Reducer {
        /// Leaves every array to the reader.
        Reducer NONE = _ -> Optional.empty();

        /// Returns the value that replaces `array`, or empty if the reader is to decode it.
        Optional<ArrayFileValue> reduceArray(StoredArray array) throws IOException;
    }
}
