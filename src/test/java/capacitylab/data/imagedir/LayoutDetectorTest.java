package capacitylab.data.imagedir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.DataWarnings;
import capacitylab.data.RejectedFile;
import capacitylab.task.CancellationToken;
import capacitylab.task.TaskMonitor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutDetectorTest {
    @TempDir
    Path directory;

    private int nextColour;

    /// Writes distinct images into `path`, where `*` stands for `cat` and for `dog`.
    private void writeImages(String path, int imageCount) throws IOException {
        for (String className : path.contains("*") ? Set.of("cat", "dog") : Set.of("")) {
            for (int index = 0; index < imageCount; index++) {
                Fixtures.writeSolidImage(
                        directory.resolve("set/" + path.replace("*", className) + "/" + index + ".png"), nextColour++);
            }
        }
    }

    private ImageDirectoryDataSet openDataSet() {
        return new ImageDirectoryDataSet(
                directory.resolve("set"), Set.of(), directory.resolve("cache"), 8, TaskMonitor.createSilent());
    }

    private static void assertCatsAndDogs(ImageDirectoryDataSet data, int trainingCount, int testCount) {
        data.requireValidLayout();
        assertThat(data.getClassNames()).containsExactly("cat", "dog");
        assertThat(data.countImagesByClass(DataSplit.TRAINING)).containsOnly(trainingCount);
        assertThat(data.countImagesByClass(DataSplit.TEST)).containsOnly(testCount);
    }

    /// The test split is the larger, so that only the names distinguish the splits.
    @ParameterizedTest
    @CsvSource({
        "training_set/*, test_set/*",
        "training_set/training_set/*, test_set/test_set/*",
        "seg_train/seg_train/*, seg_test/seg_test/*",
        "Train/*, Valid/*",
        "TrainData/*, TestData/*",
        "trainset/*, testset/*",
        "Training Images/*, Validation Images/*",
        "ILSVRC2012_img_train/*, ILSVRC2012_img_val/*",
        "train/images/*, eval/images/*",
        "archive/pets/train/*, archive/pets/test/*",
        "*, test/*",
        "*, Validation/*",
        "*/train, */test"
    })
    void splitsAreRecognisedByName(String trainingPath, String testPath) throws IOException {
        writeImages(trainingPath, 1);
        writeImages(testPath, 2);
        ImageDirectoryDataSet data = openDataSet();
        assertCatsAndDogs(data, 1, 2);
        assertThat(data.getRejectedFiles()).isEmpty();
        assertThat(DataWarnings.collectWarnings(data)).isEmpty();
        assertThat(ImageDirectoryDataSet.countTrainingImages(directory.resolve("set"), new CancellationToken()))
                .isEqualTo(Map.of("cat", 1, "dog", 1));
    }

    @ParameterizedTest
    @CsvSource({"lernen, abfrage", "train, check", "learn, test"})
    void splitsInferredFromStructureProduceWarning(String trainingPath, String testPath) throws IOException {
        writeImages(trainingPath + "/*", 3);
        writeImages(testPath + "/*", 1);
        ImageDirectoryDataSet data = openDataSet();
        assertCatsAndDogs(data, 3, 1);
        assertThat(new DataSubset(data, 1).getWarnings())
                .singleElement()
                .asString()
                .contains(trainingPath + " is read as the training split and " + testPath + " as the test split");
    }

    @Test
    void ambiguousLayoutIsRejectedUntilMovedUnderTrain() throws IOException {
        writeImages("*/upright", 1);
        writeImages("*/inverted", 1);
        assertThatThrownBy(() -> new DataSubset(openDataSet(), 1))
                .hasMessageContainingAll("cat, dog", "splits or classes");
        Path trainingPath = Files.move(directory.resolve("set"), directory.resolve("train"));
        Files.move(trainingPath, Files.createDirectory(directory.resolve("set")).resolve("train"));
        assertCatsAndDogs(openDataSet(), 1, 1);
    }

    @Test
    void splitsWithoutClassDirectoriesAreRejected() throws IOException {
        writeImages("train2017", 3);
        writeImages("val2017", 3);
        writeImages("annotations", 1);
        assertThatThrownBy(() -> new DataSubset(openDataSet(), 1)).hasMessageContaining("splits without classes");
    }

    @ParameterizedTest
    @CsvSource({"test/images", "test", "test/test", "seg_pred/seg_pred"})
    void validationReplacesUnlabelledTestDirectory(String unlabelledPath) throws IOException {
        writeImages("train/*", 4);
        writeImages("val/*", 2);
        writeImages(unlabelledPath, 1);
        ImageDirectoryDataSet data = openDataSet();
        assertCatsAndDogs(data, 4, 2);
        assertThat(data.getRejectedFiles())
                .extracting(RejectedFile::file)
                .containsExactly(unlabelledPath.replaceFirst("/.*", ""));
    }

    @ParameterizedTest
    @CsvSource({"train/*", "*"})
    void unlabelledTestDirectoryFallsBackToHoldout(String trainingPath) throws IOException {
        writeImages(trainingPath, 5);
        writeImages("test", 2);
        ImageDirectoryDataSet data = openDataSet();
        assertCatsAndDogs(data, 4, 1);
        assertThat(data.getRejectedFiles()).extracting(RejectedFile::file).containsExactly("test");
    }

    @Test
    void tinyImageNetTestLabelsComeFromAnnotations() throws IOException {
        writeImages("train/*/images", 2);
        writeImages("val/images", 3);
        writeImages("test/images", 1);
        Files.writeString(directory.resolve("set/train/cat/cat_boxes.txt"), "0.png\t0\t10\t63\t58\n");
        Files.writeString(
                directory.resolve("set/val/val_annotations.txt"),
                "0.png\tdog\t0\t32\t44\t62\n1.png\tcat\t5\t5\t57\t59\n");
        ImageDirectoryDataSet data = openDataSet();
        assertCatsAndDogs(data, 2, 1);
        assertThat(data.getImageTitle(new DataSet.SplitIndex(DataSplit.TEST, 0)))
                .isEqualTo("val/images/1.png");
        assertThat(data.getLabels(DataSplit.TEST)).containsExactly(0, 1);
        assertThat(data.getRejectedFiles())
                .extracting(RejectedFile::file)
                .containsExactlyInAnyOrder("val/images/2.png", "test", "train/cat/cat_boxes.txt");
    }

    @ParameterizedTest
    @CsvSource({
        "bullet_train/images, test_tube/images, zebra/images",
        "train_station/indoor, cat, dog",
        "valid, invalid, neutral",
        "contest, strain, train"
    })
    void classesWhoseNamesResembleSplitsStayClasses(String firstPath, String secondPath, String thirdPath)
            throws IOException {
        for (String path : Set.of(firstPath, secondPath, thirdPath)) {
            writeImages(path, 2);
        }
        ImageDirectoryDataSet data = openDataSet();
        assertThat(new DataSubset(data, 1).getWarnings()).isEmpty();
        assertThat(data.countImagesByClass(DataSplit.TEST)).containsExactly(1, 1, 1);
    }
}
