package capacitylab.engine.dl4j;

import capacitylab.network.FeatureMapShape;
import capacitylab.network.ParameterSpec;
import java.util.List;
import java.util.stream.IntStream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/// Converts a tensor between this project's axis order and Deeplearning4j's.
///
/// @param dimensions the length of each axis, in this project's order
/// @param dl4jAxes the indices of those axes, in Deeplearning4j's order
record AxisPermutation(List<Integer> dimensions, List<Integer> dl4jAxes) {
    /// Returns the permutation for feature maps. Deeplearning4j puts channels before rows and columns.
    static AxisPermutation ofImages(int imageCount, FeatureMapShape shape) {
        return new AxisPermutation(
                List.of(imageCount, shape.height(), shape.width(), shape.channels()), List.of(0, 3, 1, 2));
    }

    static AxisPermutation ofFilters(ParameterSpec weights) {
        return new AxisPermutation(weights.shape(), List.of(3, 2, 0, 1));
    }

    /// Returns the permutation for dense weights. Deeplearning4j also flattens a feature map in channel-first
    /// order.
    static AxisPermutation ofDense(FeatureMapShape input, int unitCount) {
        return new AxisPermutation(
                List.of(input.height(), input.width(), input.channels(), unitCount), List.of(2, 0, 1, 3));
    }

    static AxisPermutation ofVector(int length) {
        return new AxisPermutation(List.of(length), List.of(0));
    }

    INDArray toDl4j(float[] values, DataType dataType) {
        INDArray array = Nd4j.createFromArray(values)
                .reshape('c', dimensions.stream().mapToLong(Integer::longValue).toArray());
        return array.permute(dl4jAxes.stream().mapToInt(Integer::intValue).toArray())
                .dup('c')
                .castTo(dataType);
    }

    float[] toFloatArray(INDArray array) {
        INDArray shaped = array.dup('c')
                .reshape('c', dl4jAxes.stream().mapToLong(dimensions::get).toArray());
        INDArray ordered = shaped.permute(IntStream.range(0, dimensions.size())
                        .map(dl4jAxes::indexOf)
                        .toArray())
                .dup('c');
        return ordered.data().asFloat();
    }
}
