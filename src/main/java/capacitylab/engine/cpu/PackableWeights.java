package capacitylab.engine.cpu;

/// A convolution's weights as the right operand of a matrix product, with a row for each tap and channel.
@FunctionalInterface
interface PackableWeights {
    /// Writes `rowCount` rows of `panel` to `destination`.
    void packRows(int panel, int firstRow, int rowCount, long destination);
}
