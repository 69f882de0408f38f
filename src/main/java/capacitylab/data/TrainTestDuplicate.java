package capacitylab.data;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/// A test image with the same pixels as a training image, which inflates test accuracy.
public record TrainTestDuplicate(String test, String training) {
    /// Returns the duplicates that `data` has excluded from its test split, or else those that remain in it.
    public static List<TrainTestDuplicate> findDuplicates(DataSet data) {
        if (!data.getExcludedDuplicates().isEmpty()) {
            return data.getExcludedDuplicates();
        }
        long[] trainingHashes = hashImages(data, DataSplit.TRAINING);
        var firstIndexByHash = new HashMap<Long, Integer>();
        IntStream.range(0, trainingHashes.length).forEach(i -> firstIndexByHash.putIfAbsent(trainingHashes[i], i));
        long[] testHashes = hashImages(data, DataSplit.TEST);
        return IntStream.range(0, testHashes.length)
                .boxed()
                .flatMap(i -> Stream.ofNullable(firstIndexByHash.get(testHashes[i]))
                        .map(trainingIndex -> new TrainTestDuplicate(
                                data.getImageTitle(new DataSet.SplitIndex(DataSplit.TEST, i)),
                                data.getImageTitle(new DataSet.SplitIndex(DataSplit.TRAINING, trainingIndex)))))
                .toList();
    }

    private static long[] hashImages(DataSet data, DataSplit split) {
        return IntStream.range(0, data.getLabels(split).length)
                .parallel()
                .mapToLong(index -> {
                    byte[] pixels = new byte[data.getImageShape().getElementCount()];
                    data.copyImage(split, index, pixels, 0);
                    return ByteBuffer.wrap(DigestUtils.sha256(pixels)).getLong();
                })
                .toArray();
    }
}
