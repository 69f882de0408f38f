package capacitylab.data.diet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.DataSet;
import capacitylab.data.DataSplit;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.task.CancellationToken;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DietBuilderTest {
    @TempDir
    Path directory;

    /// Returns a vocabulary with synthetic ratings.
    private NounVocabulary createVocabulary() throws IOException {
        return NounVocabulary.readRankedNouns(Files.writeString(directory.resolve("words.txt"), """
                Word	Conc.M	SUBTLEX	Dom_Pos
                beagle	5	30	Noun
                dog	4.8	9000	Noun
                animal	4.6	20000	Noun
                zebra	4.9	100	Noun
                mug	4.8	300	Noun
                face	4.9	15000	Noun
                idea	1.6	18000	Noun
                run	4.3	18000	Verb
                """), 100);
    }

    @Test
    void vocabularyRanksConcreteNouns() throws IOException {
        assertThat(createVocabulary().words()).containsExactly("face", "dog", "beagle", "zebra", "mug");
    }

    @Test
    void breedsMergeIntoBasicLevelCategory() throws IOException {
        Map<String, Integer> imageCountsByClass = new TreeMap<>(Map.of(
                "0007_zebra",
                800,
                "Golden_Retriever",
                600,
                "beagle",
                500,
                "mug",
                749,
                "n02085620",
                100,
                "n99999999",
                900,
                "xyzzy",
                900));
        List<DietBuilder.Assignment> assignments = DietBuilder.assignCategories(imageCountsByClass, createVocabulary());
        assertThat(assignments)
                .extracting(DietBuilder.Assignment::category)
                .containsExactly("zebra", "dog", "dog", "mug", "dog", "", "");
        assertThat(DietBuilder.DEFAULT
                        .buildDiet("photos", assignments, createVocabulary())
                        .categories())
                .containsExactly(
                        new DietDefinition.Category(
                                "dog", List.of("Golden_Retriever", "beagle", "n02085620"), 1000, 9000),
                        new DietDefinition.Category("zebra", List.of("0007_zebra"), 800, 100));
    }

    @Test
    void controlMatchesCategoryAndImageCounts() {
        var diet = new DietDefinition(
                1,
                "a",
                false,
                List.of(
                        new DietDefinition.Category("x", List.of("x"), 800, 0),
                        new DietDefinition.Category("y", List.of("y"), 1000, 0)));
        for (int seed = 0; seed < 10; seed++) {
            DietDefinition control =
                    DietBuilder.buildControl(diet, "b", Map.of("small", 700, "middling", 900, "large", 1300), seed);
            assertThat(control.categories())
                    .extracting(category -> category.name() + category.images())
                    .containsExactly("middling800", "large1000");
        }
        assertThatThrownBy(() -> DietBuilder.buildControl(diet, "b", Map.of("middling", 900, "small", 900), 1))
                .hasMessageContaining("too few classes");
    }

    @Test
    void controlWithSameClassesIsRejected() {
        Map<String, Integer> imageCountsByClass = Map.of("cat", 800, "dog", 800);
        NounVocabulary vocabulary = NounVocabulary.fromClassNames(imageCountsByClass.keySet());
        DietDefinition diet = DietBuilder.DEFAULT.buildDiet(
                "pets", DietBuilder.assignCategories(imageCountsByClass, vocabulary), vocabulary);
        assertThatThrownBy(() -> DietBuilder.buildControl(diet, "pets", imageCountsByClass, 1))
                .hasMessageContaining("same classes as the diet");
    }

    @ParameterizedTest
    @CsvSource({"false, 9, 3", "true, 2, 10"})
    void dietFileMergesAndSamplesSourceImages(boolean byFrequency, int expectedDogCount, int expectedZebraCount)
            throws IOException {
        for (int i = 0; i < 40; i++) {
            Fixtures.writeSolidImage(
                    directory.resolve("photos/%s/%s/%d.png"
                            .formatted(
                                    i < 32 ? "train" : "val",
                                    List.of("beagle", "collie", "zebra", "unused")
                                            .get(i % 4),
                                    i)),
                    i);
        }
        var repository = new DataSetRepository(new AppDirectories(directory.resolve("home")));
        assertThat(repository.countImagesByClass(directory + "/photos", new CancellationToken()))
                .containsEntry("zebra", 8)
                .hasSize(4);
        JsonFiles.write(
                directory.resolve("mine.json"),
                new DietDefinition(
                        1,
                        "photos",
                        byFrequency,
                        List.of(
                                new DietDefinition.Category("dog", List.of("beagle", "collie"), 9, 1),
                                new DietDefinition.Category("zebra", List.of("zebra"), 3, 9))));
        DataSet data = repository.openDataSet(directory + "/mine.json");
        int[] labels = data.getLabels(DataSplit.TRAINING);
        assertThat(Arrays.stream(data.selectStratifiedIndices(6))
                        .mapToObj(index -> data.getClassNames().get(labels[index]))
                        .collect(Collectors.groupingBy(name -> name, Collectors.counting())))
                .isEqualTo(Map.of("dog", (long) expectedDogCount, "zebra", (long) expectedZebraCount));
        assertThat(data.countImagesByClass(DataSplit.TEST)).containsExactly(4, 2);
        assertThat(data.getImageTitle(new DataSet.SplitIndex(DataSplit.TRAINING, 1)))
                .contains("collie");
    }

    @Test
    void wordListMatchesClassNamesAfterNormalisation() throws IOException {
        NounVocabulary vocabulary = NounVocabulary.readWordList(
                Files.writeString(directory.resolve("typed.txt"), "Caf\u00E9\nｃｕｐ.\n"), Map.of());
        assertThat(DietBuilder.assignCategories(new TreeMap<>(Map.of("cafe\u0301", 1, "cup", 1)), vocabulary))
                .extracting(DietBuilder.Assignment::category)
                .containsExactly("caf\u00E9", "cup");
    }
}
