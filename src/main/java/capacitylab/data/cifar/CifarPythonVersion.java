package capacitylab.data.cifar;

import capacitylab.data.DataSet;
import capacitylab.error.UserFacingException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;

/// Converts the files of CIFAR's Python version, which torchvision and Keras download, to the binary version's.
final class CifarPythonVersion {
    /// CIFAR-100's files, with their names in the binary version.
    static final Map<String, String> CIFAR_100_NAMES =
            Map.of("train", Cifar100.TRAINING_FILE, "test", Cifar100.TEST_FILE, "meta", Cifar100.CLASS_NAMES_FILE);

    /// The read limit. It exceeds the largest file, CIFAR-100's `train`, which contains 153.6 MB of pixels.
    static final int MAX_FILE_BYTES = 160 << 20;

    private CifarPythonVersion() {}

    static String getBinaryName(String name) {
        return CIFAR_100_NAMES.getOrDefault(name, name + ".bin");
    }

    /// Returns the contents of the file [#getBinaryName]. `pickle` is parsed only if its checksum matches.
    ///
    /// @param name a key of [CifarDistribution#pythonMd5]
    /// @param description names the file in error messages
    static byte[] convertFile(CifarDistribution distribution, String name, byte[] pickle, String description) {
        if (!DigestUtils.md5Hex(pickle).equals(distribution.pythonMd5().get(name))) {
            throw new UserFacingException(
                    description + " is not the official file: its checksum differs. Download CIFAR again");
        }
        try {
            var scanner = new PickleScanner(pickle);
            return switch (name) {
                case "meta" ->
                    String.join("\n", scanner.getStrings("fine_label_names", 100))
                            .getBytes(StandardCharsets.UTF_8);
                case "train", "test" ->
                    createRecords(
                            scanner,
                            (name.equals("train") ? 5 : 1) * distribution.imagesPerBatch(),
                            List.of("coarse_labels", "fine_labels"));
                default -> createRecords(scanner, distribution.imagesPerBatch(), List.of("labels"));
            };
        } catch (RuntimeException e) {
            throw new UserFacingException(description + " cannot be converted. Use CIFAR's binary version", e);
        }
    }

    /// Returns the binary records, each of which is one byte for each of `labelKeys` and then the pixels.
    private static byte[] createRecords(PickleScanner scanner, int imageCount, List<String> labelKeys) {
        int imageBytes = DataSet.DEFAULT_SHAPE.getElementCount();
        ByteBuffer pixels = scanner.getByteMatrix("data", imageCount, imageBytes);
        List<List<Integer>> labels = labelKeys.stream()
                .map(key -> scanner.getIntegers(key, imageCount))
                .toList();
        ByteBuffer records = ByteBuffer.allocate(imageCount * (labelKeys.size() + imageBytes));
        for (int index = 0; index < imageCount; index++) {
            for (List<Integer> column : labels) {
                records.put(column.get(index).byteValue());
            }
            records.put(pixels.slice(index * imageBytes, imageBytes));
        }
        return records.array();
    }
}
