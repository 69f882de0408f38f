package capacitylab.data.cifar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.platform.AppDirectories;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.compress.archivers.examples.Expander;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests reading CIFAR's Python version. The archives have its layout, with two images per batch. They were written by
/// Python 2.7's cPickle, and their checksums were computed with hashlib.
class CifarPythonTest {
    private static final Path CIFAR_10 = Path.of("src/test/resources/cifar/cifar-10-python.tar.gz");
    private static final Map<String, String> MD5 = Map.of(
            "data_batch_1", "19346fa465947fd2501154cf2390ef7f",
            "data_batch_2", "75a2151de4a446fda1390fdae09bd109",
            "data_batch_3", "1eaeb63e3a583ae5f9b7fba3067f29d4",
            "data_batch_4", "8237d09651a628538f26de86cfeb8f6f",
            "data_batch_5", "f413297b087e1e56a0869509c1f35f0f",
            "test_batch", "35358aa1099a61a1b78f52c7989891bd",
            "train", "dfdef14884983d8e05aecd818e3118e9",
            "test", "b69cb86e2a1fcaf0e6ba5729751e1fd9",
            "meta", "fb86494010959cc6553a8d2fae5ce7fb");

    @TempDir
    Path directory;

    private DataSetRepository repository;

    /// Returns the pixel value at `index` in a file, ordered by image, channel, row and column.
    private static byte computeValue(int index, int fileIndex) {
        return (byte) ((7 * index + fileIndex) % 251);
    }

    private static byte[] createBinaryBatch(int fileIndex) {
        byte[] batch = new byte[2 * 3073];
        batch[0] = (byte) fileIndex;
        batch[3073] = 9;
        for (int index = 0; index < 2 * 3072; index++) {
            batch[index + 1 + index / 3072] = computeValue(index, fileIndex);
        }
        return batch;
    }

    @BeforeEach
    void createRepository() {
        var sha1 = new LinkedHashMap<String, String>();
        for (String name : CifarDistribution.OFFICIAL.sha1().keySet()) {
            sha1.put(name, DigestUtils.sha1Hex(createBinaryBatch(sha1.size())));
        }
        repository = new DataSetRepository(
                new AppDirectories(directory.resolve("home")),
                new CifarDistribution(CIFAR_10.toUri(), 0, "", 2, sha1, MD5));
    }

    private Path extractArchive(Path archive) throws IOException {
        Path target = Files.createDirectories(directory.resolve("data"));
        try (var in = new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(archive)))) {
            new Expander().expand(in, target);
        }
        return target;
    }

    @Test
    void importInstallsBinaryBatches() {
        repository.importCifar(CIFAR_10);
        assertThat(repository.getCifarDirectory().resolve("data_batch_2.bin")).hasBinaryContent(createBinaryBatch(1));
        assertThat(repository.openDataSet("cifar10").getLabels(DataSplit.TRAINING))
                .containsExactly(0, 9, 1, 9, 2, 9, 3, 9, 4, 9);
    }

    @Test
    void torchvisionAndKerasDownloadsOpen() throws IOException {
        Path root = extractArchive(CIFAR_10);
        assertThat(List.of(
                        root,
                        root.resolve("cifar-10-batches-py"),
                        root.resolve("cifar-10-batches-py/test_batch"),
                        Files.copy(CIFAR_10, directory.resolve("cifar-10-batches-py-target_archive"))))
                .allSatisfy(source -> assertThat(
                                repository.openDataSet(source.toString()).getLabels(DataSplit.TEST))
                        .containsExactly(5, 9));
    }

    /// The archive's test images are stored in Fortran order.
    @Test
    void cifar100OpensWithItsFineLabels() throws IOException {
        Path archive = CIFAR_10.resolveSibling("cifar-100-python.tar.gz");
        for (Path source : List.of(archive, extractArchive(archive))) {
            DataSet data = repository.openDataSet(source.toString());
            assertThat(data.getClassNames().get(data.getLabels(DataSplit.TRAINING)[3]))
                    .isEqualTo("fine96");
            byte[] image = new byte[3072];
            data.copyImage(DataSplit.TEST, 1, image, 0);
            assertThat(image)
                    .startsWith(
                            computeValue(3072, 1), computeValue(4096, 1), computeValue(5120, 1), computeValue(3073, 1));
        }
    }

    @Test
    void pickleWithWrongChecksumIsRejected() throws IOException {
        Path root = extractArchive(CIFAR_10);
        Files.writeString(root.resolve("cifar-10-batches-py/data_batch_3"), "cbuiltins\nprint\n)R.");
        assertThatThrownBy(() -> repository.openDataSet(root.toString()))
                .hasMessageContaining("data_batch_3 is not the official file");
    }

    @Test
    void pickleCallOpcodesAreNotExecuted() {
        byte[] pickle = "U\u0001kcbuiltins\nprint\n)RK\u0007.".getBytes(StandardCharsets.ISO_8859_1);
        assertThat(new PickleScanner(pickle).getIntegers("k", 1)).containsExactly(7);
    }
}
