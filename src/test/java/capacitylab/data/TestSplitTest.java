package capacitylab.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Tests the test split and the warnings of a run on an image directory or a diet.
class TestSplitTest {
    @TempDir
    Path directory;

    /// Writes one uniform image of each of `colours` into `path`.
    private void writeImages(String path, int... colours) throws IOException {
        for (int colour : colours) {
            Fixtures.writeSolidImage(directory.resolve("pets/" + path + "/" + colour + ".png"), colour);
        }
    }

    private void writeTrainingImages() throws IOException {
        writeImages("train/cat", 1, 2, 3);
        writeImages("train/dog", 4, 5, 6);
    }

    private DataSet openDataSet(String name) {
        return new DataSetRepository(new AppDirectories(directory.resolve("home")))
                .openDataSet(directory.resolve(name).toString());
    }

    private DataSet openDiet(String name, boolean byFrequency, int imageCount, String... classes) {
        List<DietDefinition.Category> categories = Stream.of(classes)
                .map(className -> new DietDefinition.Category(
                        className, List.of(className), imageCount, className.equals("cat") ? 99 : 1))
                .toList();
        JsonFiles.write(directory.resolve(name + ".json"), new DietDefinition(1, "pets", byFrequency, categories));
        return openDataSet(name + ".json");
    }

    @Test
    void duplicateTestImagesAreExcludedWithWarning() throws IOException {
        writeTrainingImages();
        writeImages("test/cat", 3, 7);
        writeImages("test/dog", 1, 8);
        // Change the file's bytes without changing its pixels.
        Files.write(directory.resolve("pets/test/cat/3.png"), new byte[4], StandardOpenOption.APPEND);
        for (DataSet data : List.of(openDataSet("pets"), openDiet("pets", false, 3, "cat", "dog"))) {
            var subset = new DataSubset(data, 3);
            assertThat(subset.getTestImageCount()).isEqualTo(2);
            assertThat(subset.getWarnings())
                    .containsExactly("pets: Test images left out because they duplicate training images: 2");
            assertThat(TrainTestDuplicate.findDuplicates(data))
                    .containsExactly(
                            new TrainTestDuplicate("test/cat/3.png", "train/cat/3.png"),
                            new TrainTestDuplicate("test/dog/1.png", "train/cat/1.png"));
        }
    }

    @Test
    void fullyDuplicatedTestSplitIsRejected() throws IOException {
        writeTrainingImages();
        writeImages("test/cat", 1);
        writeImages("test/dog", 4);
        assertThatThrownBy(() -> new DataSubset(openDataSet("pets"), 3))
                .hasMessageContaining("Every test image of pets (2) duplicates a training image");
    }

    @Test
    void warningNamesClassWithoutTestImages() throws IOException {
        writeTrainingImages();
        writeImages("test/cat", 7);
        assertThat(new DataSubset(openDataSet("pets"), 3).getWarnings())
                .containsExactly("pets: Test accuracy covers 1 of 2 classes, because there is no test image of dog");
    }

    @Test
    void oversizedDietDoesNotRepeatImages() throws IOException {
        writeTrainingImages();
        writeImages("test/cat", 7);
        DataSet diet = openDiet("large", false, 200, "cat", "dog");
        assertThat(diet.describeContents()).startsWith("6 of the 400 training images");
        assertThat(diet.getMaxImagesPerClass()).isEqualTo(3);
        assertThat(diet.selectStratifiedIndices(3)).hasSize(6).doesNotHaveDuplicates();
        assertThatThrownBy(() -> new DataSubset(diet, 200))
                .hasMessageContainingAll("cat (3 of 200), dog (3 of 200)", "imagesPerClass to 3 or less");
    }

    @Test
    void frequencySamplingReportsDistinctImageCount() throws IOException {
        writeTrainingImages();
        writeImages("test/cat", 7);
        writeImages("test/dog", 8);
        assertThat(new DataSubset(openDiet("skewed", true, 3, "cat", "dog"), 3).getWarnings())
                .singleElement()
                .asString()
                .contains("4 of the 6 training images are distinct");
        assertThatThrownBy(() -> new DataSubset(openDiet("large", true, 200, "cat", "dog"), 200))
                .hasMessageContaining("more training images than pets has");
    }

    @Test
    void equivalentDietsAreRejected() throws IOException {
        writeTrainingImages();
        DataSet diet = openDiet("diet", false, 3, "cat", "dog");
        DietDefinition.requireDistinct(List.of(diet, openDiet("skewed", true, 3, "cat", "dog")));
        assertThatThrownBy(() ->
                        DietDefinition.requireDistinct(List.of(diet, openDiet("control", false, 3, "Dog", "cat"))))
                .hasMessageContaining("diet and control have the same classes");
    }
}
