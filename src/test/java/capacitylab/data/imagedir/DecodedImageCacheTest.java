package capacitylab.data.imagedir;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.WindowsFileSystem;
import capacitylab.data.DataSplit;
import capacitylab.task.TaskMonitor;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.Set;
import javax.imageio.ImageIO;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DecodedImageCacheTest {
    @TempDir
    Path directory;

    /// Writes a 1×1 bitmap with a fixed size and modification time, as bitmaps from one archive have.
    private static void writeBitmap(Path file, int red) throws IOException {
        var image = new BufferedImage(1, 1, BufferedImage.TYPE_INT_RGB);
        image.setRGB(0, 0, red << 16);
        Files.createDirectories(file.getParent());
        try (OutputStream out = Files.newOutputStream(file)) {
            ImageIO.write(image, "bmp", out);
        }
        Files.setLastModifiedTime(file, FileTime.fromMillis(1_000_000));
    }

    private static ImageDirectoryDataSet openDataSet(Path root) {
        return new ImageDirectoryDataSet(
                root.resolve("set"), Set.of(), root.resolve("cache"), 1, TaskMonitor.createSilent());
    }

    private static int readFirstRed(ImageDirectoryDataSet data) {
        byte[] pixel = new byte[3];
        data.copyImage(DataSplit.TRAINING, 0, pixel, 0);
        return pixel[0];
    }

    @Test
    void classDirectoriesThatSwapNamesAreDecodedAgain() throws IOException {
        Path dataDirectory = directory.resolve("set");
        writeBitmap(dataDirectory.resolve("cat/0.bmp"), 10);
        writeBitmap(dataDirectory.resolve("dog/0.bmp"), 20);
        assertThat(readFirstRed(openDataSet(directory))).isEqualTo(10);
        Files.move(dataDirectory.resolve("cat"), dataDirectory.resolve("temporary"));
        Files.move(dataDirectory.resolve("dog"), dataDirectory.resolve("cat"));
        Files.move(dataDirectory.resolve("temporary"), dataDirectory.resolve("dog"));
        assertThat(readFirstRed(openDataSet(directory))).isEqualTo(20);
        assertThat(directory.resolve("cache").toFile().list()).hasSize(1);
    }

    @Test
    void changedDirectoryOpensWhileOldCacheIsMapped() throws IOException {
        var fileSystem = new WindowsFileSystem();
        Path root = fileSystem.wrapPath(directory);
        writeBitmap(root.resolve("set/cat/0.bmp"), 10);
        ImageDirectoryDataSet originalData = openDataSet(root);
        writeBitmap(root.resolve("set/cat/0.bmp"), 20);
        assertThat(readFirstRed(openDataSet(root))).isEqualTo(20);
        assertThat(fileSystem.getRefusalCount()).isPositive();
        assertThat(readFirstRed(originalData)).isEqualTo(10);
    }

    @Test
    void mappedObsoleteCacheIsDeletedAtNextImport() throws IOException {
        Path root = new WindowsFileSystem().wrapPath(directory);
        writeBitmap(root.resolve("set/cat/0.bmp"), 10);
        ImageDirectoryDataSet mappedData = openDataSet(root);
        new CacheDirectory(root.resolve("cache")).deleteCaches(root.resolve("set"));
        assertThat(directory.resolve("cache").toFile().list()).anyMatch(name -> name.endsWith(".pixels"));
        assertThat(readFirstRed(mappedData)).isEqualTo(10);

        // The real file system simulates a later process, in which nothing is mapped.
        writeBitmap(directory.resolve("other/cat/0.bmp"), 20);
        new ImageDirectoryDataSet(
                directory.resolve("other"), Set.of(), directory.resolve("cache"), 1, TaskMonitor.createSilent());
        assertThat(directory.resolve("cache").toFile().list()).hasSize(1);
    }

    @Test
    void unchangedDirectoryIsNotDecodedAgain() throws IOException {
        writeBitmap(directory.resolve("set/cat/0.bmp"), 10);
        openDataSet(directory);
        var fractions = new ArrayList<Double>();
        var data = new ImageDirectoryDataSet(
                directory.resolve("set"), Set.of(), directory.resolve("cache"), 1, new TaskMonitor(fractions::add));
        assertThat(readFirstRed(data)).isEqualTo(10);
        assertThat(fractions).containsOnly(-1.0);
    }

    /// The expected value is the SHA-256 of the text below, followed by the bitmap's bytes. A change to the
    /// fingerprint invalidates every user's image cache.
    @Test
    void fingerprintDependsOnlyOnFiles() throws IOException {
        Path bitmap = directory.resolve("set/cat/0.bmp");
        writeBitmap(bitmap, 10);
        Files.writeString(directory.resolve("set/notes.txt"), "x");
        openDataSet(directory);
        MessageDigest digest = DigestUtils.updateDigest(
                DigestUtils.getSha256Digest(),
                "2 [notes.txt: it is not in a class directory]cat/0.bmp cat Optional.empty 58 1970-01-01T00:16:40Z\n");
        String expected = HexFormat.of().formatHex(digest.digest(Files.readAllBytes(bitmap)), 0, 8);
        assertThat(directory.resolve("cache").toFile().list())
                .singleElement()
                .asString()
                .endsWith(expected + ".pixels");
    }
}
