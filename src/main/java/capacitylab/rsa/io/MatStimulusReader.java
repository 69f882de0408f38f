package capacitylab.rsa.io;

import capacitylab.data.imagedir.UnlabelledImageDirectory;
import capacitylab.error.UserFacingException;
import capacitylab.network.NetworkDefinition;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.StimulusSet;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Reads stimuli in the format of the RSA toolbox for MATLAB: a struct array with the field `image`, and optionally
/// `category` and `name`.
final class MatStimulusReader {
    private MatStimulusReader() {}

    static StimulusSet readStimuli(String name, Map<String, ArrayFileValue> variables) {
        List<Map<String, ArrayFileValue>> items = variables.values().stream()
                .flatMap(value -> value instanceof ArrayFileValue.StructArray structs
                        ? Stream.of(structs.items())
                        : Stream.empty())
                .filter(candidates -> candidates.size() >= Rdm.MIN_STIMULUS_COUNT
                        && candidates.stream().allMatch(item -> findImage(item).isPresent()))
                .findFirst()
                .orElseThrow(
                        () -> new UserFacingException(
                                "it has no struct array with an 'image' field. Select a MAT file that has one, or a directory of images"));
        List<ArrayFileValue.NumericArray> images =
                items.stream().map(item -> findImage(item).orElseThrow()).toList();
        double maxValue = images.stream()
                .flatMapToDouble(image -> Arrays.stream(image.values()))
                .max()
                .orElseThrow();
        List<byte[]> imageBytes = images.stream()
                .map(image -> convertToRgbBytes(image, maxValue <= 1 ? 255 : 1))
                .toList();
        List<List<Integer>> shapes =
                images.stream().map(ArrayFileValue.NumericArray::dimensions).toList();
        List<String> names = items.stream()
                .flatMap(item -> ArrayFileValue.findText(item, "name", "filename").stream())
                .toList();
        return new StimulusSet(
                name,
                names.size() == items.size() ? names : List.of(),
                items.stream()
                        .map(item -> ArrayFileValue.findText(item, "category").orElse(""))
                        .toList(),
                Math.min(
                        NetworkDefinition.MAX_IMAGE_SIZE,
                        Math.min(shapes.getFirst().get(0), shapes.getFirst().get(1))),
                (index, imageSize) -> UnlabelledImageDirectory.cropAndResize(
                        imageBytes.get(index),
                        shapes.get(index).get(1),
                        shapes.get(index).get(0),
                        imageSize),
                List.of());
    }

    private static Optional<ArrayFileValue.NumericArray> findImage(Map<String, ArrayFileValue> item) {
        return ArrayFileValue.findField(item, "image", "img")
                .filter(ArrayFileValue.NumericArray.class::isInstance)
                .map(ArrayFileValue.NumericArray.class::cast)
                .filter(image -> !image.isRowMajor())
                .filter(image -> image.dimensions().size() == 2
                        || (image.dimensions().size() == 3 && image.dimensions().getLast() == 3));
    }

    private static byte[] convertToRgbBytes(ArrayFileValue.NumericArray image, double scale) {
        int height = image.dimensions().get(0);
        int width = image.dimensions().get(1);
        int channelStride = image.dimensions().size() == 3 ? height * width : 0;
        byte[] bytes = new byte[3 * height * width];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) Math.clamp(
                    Math.round(scale * image.values()[i / 3 / width + i / 3 % width * height + i % 3 * channelStride]),
                    0,
                    255);
        }
        return bytes;
    }
}
