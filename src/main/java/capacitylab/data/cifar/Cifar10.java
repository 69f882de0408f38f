package capacitylab.data.cifar;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.file.AtomicFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/// CIFAR-10 (Krizhevsky, 2009), or its first training batches with the test batch, verified and in memory.
public final class Cifar10 implements DataSet {
    public static final String NAME = "CIFAR-10";

    private static final List<String> CLASSES =
            List.of("airplane", "automobile", "bird", "cat", "deer", "dog", "frog", "horse", "ship", "truck");

    private final CifarDistribution distribution;
    private final List<byte[]> trainingBatches;
    private final byte[] testBatch;

    Cifar10(CifarDistribution distribution, List<byte[]> trainingBatches, byte[] testBatch) {
        this.distribution = distribution;
        this.trainingBatches = trainingBatches;
        this.testBatch = testBatch;
    }

    /// Reads truncated copies of the first training batch and the test batch. They cannot be verified, so they are
    /// only for checking a GPU.
    public static Cifar10 readTruncatedBatches(Path directory) {
        CifarDistribution officialDistribution = CifarDistribution.OFFICIAL;
        try {
            byte[] firstBatch = Files.readAllBytes(directory.resolve(
                    officialDistribution.getTrainingBatchNames().getFirst()));
            var truncatedDistribution = new CifarDistribution(
                    officialDistribution.archiveUri(),
                    0,
                    "",
                    firstBatch.length / CifarDistribution.RECORD_BYTES,
                    officialDistribution.sha1(),
                    officialDistribution.pythonMd5());
            return new Cifar10(
                    truncatedDistribution,
                    List.of(firstBatch),
                    Files.readAllBytes(directory.resolve(officialDistribution.getTestBatchName())));
        } catch (IOException e) {
            throw UserFacingException.fromIoError("read the truncated CIFAR-10 batches in " + directory, e);
        }
    }

    @Override
    public String getName() {
        return NAME;
    }

    /// Returns whether all training batches are present.
    public boolean isComplete() {
        return trainingBatches.size() == distribution.getTrainingBatchNames().size();
    }

    @Override
    public String describeContents() {
        int fullTrainingCount = distribution.getTrainingBatchNames().size() * distribution.imagesPerBatch();
        String availablePrefix = isComplete() ? "" : TextFormats.formatCount(countImages(DataSplit.TRAINING)) + " of ";
        return availablePrefix + TextFormats.formatCount(fullTrainingCount) + " training and "
                + TextFormats.formatCount(countImages(DataSplit.TEST)) + " test images";
    }

    @Override
    public List<String> getClassNames() {
        return CLASSES;
    }

    @Override
    public int[] getLabels(DataSplit split) {
        return IntStream.range(0, countImages(split))
                .map(i -> getBatch(split, i)[getRecordOffset(i)])
                .toArray();
    }

    /// Converts from the planar record format: a label, then all red, all green and all blue values.
    @Override
    public void copyImage(DataSplit split, int index, byte[] out, int offset) {
        interleaveChannels(getBatch(split, index), getRecordOffset(index) + 1, out, offset);
    }

    static void interleaveChannels(byte[] batch, int pixelOffset, byte[] out, int offset) {
        int pixelCount = DEFAULT_SHAPE.getPixelCount();
        for (int channel = 0; channel < 3; channel++) {
            for (int pixel = 0; pixel < pixelCount; pixel++) {
                out[offset + 3 * pixel + channel] = batch[pixelOffset + channel * pixelCount + pixel];
            }
        }
    }

    /// Writes the batches in their official layout. The test batch is written last, because a directory without it
    /// cannot be opened.
    public void writeBatches(Path directory) {
        for (int i = 0; i < trainingBatches.size(); i++) {
            byte[] batch = trainingBatches.get(i);
            AtomicFiles.replace(
                    directory.resolve(distribution.getTrainingBatchNames().get(i)), out -> out.write(batch));
        }
        AtomicFiles.replace(directory.resolve(distribution.getTestBatchName()), out -> out.write(testBatch));
    }

    private int countImages(DataSplit split) {
        return distribution.imagesPerBatch() * (split == DataSplit.TRAINING ? trainingBatches.size() : 1);
    }

    private byte[] getBatch(DataSplit split, int index) {
        return split == DataSplit.TRAINING ? trainingBatches.get(index / distribution.imagesPerBatch()) : testBatch;
    }

    private int getRecordOffset(int index) {
        return index % distribution.imagesPerBatch() * CifarDistribution.RECORD_BYTES;
    }
}
