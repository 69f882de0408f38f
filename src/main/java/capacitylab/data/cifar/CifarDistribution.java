package capacitylab.data.cifar;

import capacitylab.data.DataSet;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.TreeMap;

/// The URL of CIFAR-10's archive, and the expected sizes and checksums of its files.
///
/// @param sha1 each batch's checksum by file name: the training batches in order, then the test batch
/// @param pythonMd5 the checksum of each file of CIFAR-10's and CIFAR-100's Python versions, as torchvision lists them
public record CifarDistribution(
        URI archiveUri,
        long archiveBytes,
        String archiveSha256,
        int imagesPerBatch,
        SequencedMap<String, String> sha1,
        Map<String, String> pythonMd5) {
    static final int RECORD_BYTES = 1 + DataSet.DEFAULT_SHAPE.getElementCount();

    /// The name of the directory that contains the batches in the official archive.
    public static final String DIRECTORY_NAME = "cifar-10-batches-bin";

    public static final CifarDistribution OFFICIAL = new CifarDistribution(
            URI.create("https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"),
            170_052_171,
            "c4a38c50a1bc5f3a1c5537f2155ab9d68f9f25eb1ed8d9ddda3db29a59bca1dd",
            10_000,
            new TreeMap<>(Map.of(
                    "data_batch_1.bin", "aadd24acce27caa71bf4b10992e9e7b2d74c2540",
                    "data_batch_2.bin", "c0ba65cce70568cd57b4e03e9ac8d2a5367c1795",
                    "data_batch_3.bin", "1dd00a74ab1d17a6e7d73e185b69dbf31242f295",
                    "data_batch_4.bin", "aab85764eb3584312d3c7f65fd2fd016e36a258e",
                    "data_batch_5.bin", "26e2849e66a845b7f1e4614ae70f4889ae604628",
                    "test_batch.bin", "67eb016db431130d61cd03c7ad570b013799c88c")),
            Map.of(
                    "data_batch_1", "c99cafc152244af753f735de768cd75f",
                    "data_batch_2", "d4bba439e000b95fd0a9bffe97cbabec",
                    "data_batch_3", "54ebc095f3ab1f0389bbae665268c751",
                    "data_batch_4", "634d18415352ddfa80567beed471001a",
                    "data_batch_5", "482c414d41f54cd18b22e5b47cb7c3cb",
                    "test_batch", "40351d587109b95175f43aff81a1287e",
                    "train", "16019d7e3df5f24257cddd939b257f8d",
                    "test", "f0ef6b0ae62326f3e7ffdfab6717acfc",
                    "meta", "7973b15100ade9c7d40fb424638fde48"));

    int getBatchBytes() {
        return imagesPerBatch * RECORD_BYTES;
    }

    /// Returns the file name of the test batch.
    public String getTestBatchName() {
        return sha1.lastEntry().getKey();
    }

    List<String> getTrainingBatchNames() {
        return List.copyOf(sha1.keySet()).subList(0, sha1.size() - 1);
    }
}
