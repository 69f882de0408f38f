package capacitylab.model;

/// Transposes convolution weights between the engines' layout (row, column, input, output) and the output-major layout
/// of PyTorch and ONNX (output, input, row, column).
final class FilterLayout {
    private FilterLayout() {}

    /// Returns a copy of `weights`, which are in the engines' layout, in the output-major layout.
    static float[] toOutputMajor(float[] weights, int kernelArea, int inputCount, int outputCount) {
        return reverseAxes(weights, kernelArea, inputCount, outputCount);
    }

    /// Returns a copy of the output-major `weights` in the engines' layout.
    static float[] fromOutputMajor(float[] weights, int kernelArea, int inputCount, int outputCount) {
        return reverseAxes(weights, outputCount, inputCount, kernelArea);
    }

    private static float[] reverseAxes(float[] values, int outerSize, int middleSize, int innerSize) {
        float[] reversed = new float[values.length];
        for (int i = 0; i < values.length; i++) {
            reversed[
                            (i % innerSize * middleSize + i / innerSize % middleSize) * outerSize
                                    + i / innerSize / middleSize] =
                    values[i];
        }
        return reversed;
    }
}
