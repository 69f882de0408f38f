package capacitylab.data.cifar;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// CIFAR-100 (Krizhevsky, 2009) with its fine labels, in memory.
final class Cifar100 implements DataSet {
    static final String TRAINING_FILE = "train.bin";
    static final String TEST_FILE = "test.bin";
    static final String CLASS_NAMES_FILE = "fine_label_names.txt";

    /// A record has a coarse label, a fine label, and the pixels in CIFAR-10's layout.
    static final int RECORD_BYTES = 2 + DEFAULT_SHAPE.getElementCount();

    private final byte[] trainingRecords;
    private final byte[] testRecords;
    private final List<String> classes;

    Cifar100(byte[] trainingRecords, byte[] testRecords, byte[] classNameBytes, Path sourcePath) {
        this.trainingRecords = trainingRecords;
        this.testRecords = testRecords;
        classes = new String(classNameBytes, StandardCharsets.UTF_8)
                .lines()
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
        if (classes.size() != 100
                || Stream.of(DataSplit.values())
                        .flatMapToInt(split -> Arrays.stream(getLabels(split)))
                        .anyMatch(label -> label >= 100)) {
            throw new UserFacingException(
                    sourcePath + " does not have CIFAR-100's labels. Download cifar-100-binary.tar.gz again");
        }
    }

    @Override
    public String getName() {
        return "CIFAR-100";
    }

    @Override
    public String describeContents() {
        return TextFormats.formatCount(trainingRecords.length / RECORD_BYTES) + " training and "
                + TextFormats.formatCount(testRecords.length / RECORD_BYTES) + " test images";
    }

    @Override
    public List<String> getClassNames() {
        return classes;
    }

    @Override
    public int[] getLabels(DataSplit split) {
        byte[] records = getRecords(split);
        return IntStream.range(0, records.length / RECORD_BYTES)
                .map(i -> Byte.toUnsignedInt(records[i * RECORD_BYTES + 1]))
                .toArray();
    }

    @Override
    public void copyImage(DataSplit split, int index, byte[] out, int offset) {
        Cifar10.interleaveChannels(getRecords(split), index * RECORD_BYTES + 2, out, offset);
    }

    private byte[] getRecords(DataSplit split) {
        return split == DataSplit.TRAINING ? trainingRecords : testRecords;
    }
}
