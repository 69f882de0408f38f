package capacitylab.data.imagedir;

import static capacitylab.data.imagedir.TestImages.createMarkedImage;
import static capacitylab.data.imagedir.TestImages.encodeImage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.DataSplit;
import capacitylab.data.RejectedFile;
import capacitylab.data.TrainTestDuplicate;
import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImageDirectoryDataSetTest {
    @TempDir
    Path directory;

    private ImageDirectoryDataSet openDataSet() {
        return new ImageDirectoryDataSet(
                directory.resolve("set"), Set.of(), directory.resolve("cache"), 32, TaskMonitor.createSilent());
    }

    private Path preparePath(String relativePath) throws IOException {
        Path file = directory.resolve("set").resolve(relativePath);
        Files.createDirectories(file.getParent());
        return file;
    }

    @Test
    void invalidFilesAreRejectedWithReasons() throws IOException {
        Fixtures.writeSolidImage(preparePath("cat/a.PNG"), 1);
        Files.writeString(preparePath("cat/.DS_Store"), "x");
        Files.writeString(preparePath("cat/Thumbs.db"), "x");
        Files.createFile(preparePath("cat/empty.jpg"));
        Files.writeString(preparePath("cat/page.jpg"), "<html>");
        Files.writeString(preparePath("README.txt"), "x");
        byte[] jpeg = encodeImage(createMarkedImage(), "jpeg");
        Files.write(preparePath("cat/cut.jpg"), Arrays.copyOf(jpeg, jpeg.length - 20));
        Files.write(
                preparePath("cat/huge.png"),
                ByteBuffer.wrap(encodeImage(createMarkedImage(), "png"))
                        .putInt(16, 60_000)
                        .putInt(20, 60_000)
                        .array());
        ImageDirectoryDataSet data = openDataSet();
        assertThat(data.listImageIndices()).hasSize(1);
        assertThat(data.getRejectedFiles())
                .extracting(file -> file.file() + ": " + file.reason())
                .satisfiesExactly(
                        message -> assertThat(message).isEqualTo("README.txt: it is not in a class directory"),
                        message -> assertThat(message).contains("cut.jpg", "truncated"),
                        message -> assertThat(message).isEqualTo("cat/empty.jpg: it is empty"),
                        message -> assertThat(message).contains("huge.png", "60,000 × 60,000"),
                        message -> assertThat(message).contains("page.jpg", "not a JPEG"));
    }

    /// Opens splits whose class names differ in case, with one duplicate image and one class that has only test images.
    private ImageDirectoryDataSet openSplitDataSet() throws IOException {
        Fixtures.writeSolidImage(preparePath("Train/cat/a.png"), 1);
        Fixtures.writeSolidImage(preparePath("Train/cat/more/b.png"), 2);
        Fixtures.writeSolidImage(preparePath("Train/dog/a.png"), 3);
        Fixtures.writeSolidImage(preparePath("val/Cat/copy.png"), 2);
        Fixtures.writeSolidImage(preparePath("val/dog/c.png"), 4);
        Fixtures.writeSolidImage(preparePath("val/emu/c.png"), 5);
        return openDataSet();
    }

    @Test
    void classesMatchAcrossSplitsIgnoringCase() throws IOException {
        ImageDirectoryDataSet data = openSplitDataSet();
        assertThat(data.getClassNames()).containsExactly("cat", "dog");
        assertThat(data.getRejectedFiles()).extracting(RejectedFile::file).doesNotContain("val/Cat/copy.png");
    }

    @Test
    void nestedImagesBelongToTheirClass() throws IOException {
        assertThat(openSplitDataSet().countImagesByClass(DataSplit.TRAINING)).containsExactly(2, 1);
    }

    @Test
    void copyOfTrainingImageIsExcludedFromTestSplit() throws IOException {
        ImageDirectoryDataSet data = openSplitDataSet();
        assertThat(data.countImagesByClass(DataSplit.TEST)).containsExactly(0, 1);
        assertThat(TrainTestDuplicate.findDuplicates(data))
                .containsExactly(new TrainTestDuplicate("val/Cat/copy.png", "Train/cat/more/b.png"));
    }

    @Test
    void classWithoutTrainingImagesIsRejected() throws IOException {
        ImageDirectoryDataSet data = openSplitDataSet();
        assertThat(data.getRejectedFiles()).extracting(RejectedFile::file).containsExactly("val/emu/c.png");
    }

    private void writeClassesWithoutSplits() throws IOException {
        for (int i = 0; i < 20; i++) {
            Fixtures.writeSolidImage(preparePath((i < 10 ? "train/" : "tram/") + i + ".png"), i);
        }
    }

    @Test
    void singleDirectoryNamedTrainIsClass() throws IOException {
        writeClassesWithoutSplits();
        assertThat(openDataSet().getClassNames()).containsExactly("train", "tram");
    }

    @Test
    void oneFifthIsHeldOutWithoutSplits() throws IOException {
        writeClassesWithoutSplits();
        assertThat(openDataSet().countImagesByClass(DataSplit.TEST)).containsExactly(2, 2);
    }

    @Test
    void addedImageAppearsAfterReopening() throws IOException {
        writeClassesWithoutSplits();
        openDataSet();
        Fixtures.writeSolidImage(preparePath("tram/new.png"), 99);
        assertThat(openDataSet().countImagesByClass(DataSplit.TRAINING)).containsExactly(8, 9);
    }

    @Test
    void cancelledImportLeavesNoFiles() throws IOException {
        Fixtures.writeSolidImage(preparePath("cat/a.png"), 1);
        var token = new CancellationToken();
        var monitor = new TaskMonitor(
                fraction -> {
                    if (fraction >= 0) {
                        token.cancel();
                    }
                },
                token);
        assertThatThrownBy(() -> new ImageDirectoryDataSet(
                        directory.resolve("set"), Set.of(), directory.resolve("cache"), 32, monitor))
                .isInstanceOf(CancellationException.class);
        assertThat(directory.resolve("cache")).isEmptyDirectory();
    }
}
