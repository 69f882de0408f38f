package capacitylab.data.imagedir;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.data.RejectedFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnlabelledImageDirectoryTest {
    @TempDir
    Path directory;

    private UnlabelledImageDirectory createImageDirectory(String... relativePaths) throws IOException {
        for (String relativePath : relativePaths) {
            Fixtures.writeSolidImage(directory.resolve(relativePath), 0);
        }
        return new UnlabelledImageDirectory(directory);
    }

    @Test
    void imagesAreOrderedByFileNameAcrossSubdirectories() throws IOException {
        UnlabelledImageDirectory images = createImageDirectory("a/10.png", "a/2.png", "b/1.png", "b/03.png");
        assertThat(images.getRelativePaths()).containsExactly("b/1.png", "a/2.png", "b/03.png", "a/10.png");
        assertThat(images.isOrderedByDirectory()).isFalse();
    }

    @Test
    void repeatedFileNamesAreOrderedBySubdirectory() throws IOException {
        UnlabelledImageDirectory images = createImageDirectory("b/1.png", "b/2.png", "a/2.png", "a/1.png");
        assertThat(images.getRelativePaths()).containsExactly("a/1.png", "a/2.png", "b/1.png", "b/2.png");
        assertThat(images.isOrderedByDirectory()).isTrue();
    }

    @Test
    void skippedFilesAreListed() throws IOException {
        Files.writeString(directory.resolve("3.heic"), "x");
        Files.writeString(directory.resolve(".DS_Store"), "x");
        assertThat(createImageDirectory("1.png", "2.png").getSkippedFiles())
                .extracting(RejectedFile::file)
                .containsExactly("3.heic");
    }
}
