package capacitylab.data.cifar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.platform.AppDirectories;
import capacitylab.task.TaskMonitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CifarTest {
    @TempDir
    Path directory;

    @AutoClose
    FakeCifar fakeCifar;

    DataSetRepository repository;
    Path batchDirectory;

    @BeforeEach
    void setUp() throws IOException {
        fakeCifar = new FakeCifar();
        repository = fakeCifar.createRepository(directory.resolve("home"));
        batchDirectory = fakeCifar.writeBatches(directory.resolve("Téléchargements/cifar-10-batches-bin"));
    }

    private String computeSubsetHash(Object source) {
        return new DataSubset(repository.openDataSet(source.toString()), 10)
                .getIdentity()
                .sha256();
    }

    @Test
    void planesBecomeInterleavedPixels() {
        byte[] image = new byte[3072];
        repository
                .openDataSet(batchDirectory.toString())
                .copyImage(DataSplit.TRAINING, FakeCifar.IMAGES_PER_BATCH + 1, image, 0);
        byte[] file = fakeCifar.files.get("data_batch_2.bin");
        assertThat(Arrays.copyOfRange(image, 15, 18))
                .containsExactly(file[3073 + 1 + 5], file[3073 + 1025 + 5], file[3073 + 2049 + 5]);
    }

    @Test
    void subsetIsFirstImagesOfEachClass() {
        assertThat(repository.openDataSet(batchDirectory.toString()).selectStratifiedIndices(1))
                .containsExactly(0, 2, 4, 6, 8, 10, 12, 14, 16, 18);
    }

    @Test
    void allSourceFormatsProduceSameImages() throws IOException {
        String expected = computeSubsetHash(batchDirectory);
        assertThat(List.of(
                        batchDirectory.getParent(),
                        batchDirectory.resolve("test_batch.bin"),
                        Files.write(directory.resolve("cifar-10-binary (1).TAR.GZ"), fakeCifar.archiveBytes),
                        Files.write(
                                directory.resolve("unzipped by Safari.tar"),
                                fakeCifar.createArchive("tar", "cifar-10-batches-bin/")),
                        Files.write(directory.resolve("mailed.zip"), fakeCifar.createArchive("zip", "../../escape/"))))
                .allSatisfy(path -> assertThat(computeSubsetHash(path)).isEqualTo(expected));
        Files.move(batchDirectory.resolve("data_batch_1.bin"), batchDirectory.resolve("DATA_BATCH_1.BIN"));
        assertThat(computeSubsetHash(batchDirectory)).isEqualTo(expected);
    }

    @Test
    void partialDataSetRejectsOversizedSubset() throws IOException {
        Files.delete(batchDirectory.resolve("data_batch_5.bin"));
        DataSet data = repository.openDataSet(batchDirectory.toString());
        assertThat(data.describeContents()).startsWith("80 of 100 training");
        assertThatThrownBy(() -> new DataSubset(data, 9)).hasMessageContainingAll("CIFAR-10", "enough for 8");
    }

    @Test
    void errorNamesInvalidFile() throws IOException {
        Path secondBatch = batchDirectory.resolve("data_batch_2.bin");
        Files.write(secondBatch, new byte[3073]);
        assertThatThrownBy(() -> computeSubsetHash(batchDirectory))
                .hasMessageContaining("data_batch_2.bin is truncated");
        Files.write(secondBatch, fakeCifar.files.get("data_batch_3.bin"));
        assertThatThrownBy(() -> computeSubsetHash(batchDirectory))
                .hasMessageContaining("data_batch_2.bin is not the official file");
        Files.delete(secondBatch);
        assertThatThrownBy(() -> computeSubsetHash(batchDirectory)).hasMessageContaining("lacks data_batch_2.bin");
        Path truncatedArchive =
                Files.write(directory.resolve("cut.tar.gz"), Arrays.copyOf(fakeCifar.archiveBytes, 100_000));
        assertThatThrownBy(() -> computeSubsetHash(truncatedArchive)).hasMessageContaining("cut.tar.gz is truncated");
        Path htmlFile = Files.writeString(directory.resolve("page.html"), "<html>Not found</html>");
        assertThatThrownBy(() -> computeSubsetHash(htmlFile)).hasMessageContainingAll("page.html", "not an archive");
        Files.createFile(directory.resolve("test_batch.mat"));
        assertThatThrownBy(() -> computeSubsetHash(directory)).hasMessageContaining("MATLAB version");
    }

    @Test
    void cifar100OpensWithItsFineLabels() throws IOException {
        Path cifar100Directory = Files.createDirectories(directory.resolve("other/cifar-100-binary"));
        byte[] training = new byte[5 * FakeCifar.IMAGES_PER_BATCH * 3074];
        IntStream.range(0, 100).forEach(i -> training[i * 3074 + 1] = (byte) (99 - i));
        training[2 + 1024] = 7;
        Files.write(cifar100Directory.resolve("train.bin"), training);
        Files.write(cifar100Directory.resolve("test.bin"), new byte[FakeCifar.IMAGES_PER_BATCH * 3074]);
        Files.writeString(
                cifar100Directory.resolve("fine_label_names.txt"),
                IntStream.range(0, 100).mapToObj(i -> "n" + i + "\r\n").collect(Collectors.joining()));
        DataSet data = repository.openDataSet(cifar100Directory.getParent().toString());
        assertThat(data.getClassNames().get(data.getLabels(DataSplit.TRAINING)[0]))
                .isEqualTo("n99");
        byte[] image = new byte[3072];
        data.copyImage(DataSplit.TRAINING, 0, image, 0);
        assertThat(image).startsWith(0, 7, 0);
        Files.write(cifar100Directory.resolve("test.bin"), new byte[3074]);
        assertThatThrownBy(() -> repository.openDataSet(cifar100Directory.toString()))
                .hasMessageContaining("test.bin is truncated");
    }

    @Test
    void cifarOpensOnlyAfterInstallation() {
        assertThatThrownBy(() -> repository.openDataSet("cifar10")).hasMessageContaining("data download");
        repository.importCifar(batchDirectory);
        assertThat(computeSubsetHash("cifar10")).isEqualTo(computeSubsetHash(batchDirectory));
    }

    @Test
    void redirectedDownloadInstallsOnlyBatches() {
        var progressValues = new ArrayList<Double>();
        repository.downloadCifar(new TaskMonitor(progressValues::add));
        assertThat(progressValues).hasSizeGreaterThan(2).isSorted().endsWith(1.0);
        assertThat(computeSubsetHash("cifar10")).isEqualTo(computeSubsetHash(batchDirectory));
        assertThat(repository.directories().getDataDirectory().toFile().list()).containsExactly("cifar-10-batches-bin");
    }

    @Test
    void failedDownloadLeavesNoFiles() {
        fakeCifar.responseBody = Arrays.copyOf(fakeCifar.archiveBytes, 50_000);
        fakeCifar.contentLength = 50_000;
        assertThatThrownBy(() -> repository.downloadCifar(TaskMonitor.createSilent()))
                .hasMessageContainingAll("Cannot download", "offers 50,000 bytes", "import a copy");
        fakeCifar.contentLength = fakeCifar.archiveBytes.length;
        fakeCifar.responseBody = new byte[fakeCifar.archiveBytes.length];
        assertThatThrownBy(() -> repository.downloadCifar(TaskMonitor.createSilent()))
                .hasMessageContaining("checksum");
        fakeCifar.contentLength = 0;
        assertThatThrownBy(() -> repository.downloadCifar(TaskMonitor.createSilent()))
                .hasMessageContaining("no such file");
        assertThat(repository.directories().getDataDirectory()).isEmptyDirectory();
    }

    @Test
    void officialFilesPassVerification() {
        DataSet data = new DataSetRepository(new AppDirectories(directory))
                .openDataSet(Fixtures.assumeRealCifar().toString());
        assertThat(data.getClassNames().get(data.getLabels(DataSplit.TRAINING)[0]))
                .isEqualTo("frog");
        assertThat(data.getLabels(DataSplit.TEST)).hasSize(10_000);
    }
}
