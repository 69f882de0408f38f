package capacitylab.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StimulusMatchTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            1 2 3 4                 | b/03.png a/01.png a/04.png b/02.png     | [2, 0, 3, 1]
            1 2 3 4                 | cat_3.png dog_1.png dog_4.png eel_2.png | [2, 0, 3, 1]
            0 1 2 3                 | 1.png 2.png 3.png 4.png                 | [0, 1, 2, 3]
            x/b/1 x/a/1 x/a/2 x/b/2 | a/1.png a/2.png b/1.png b/2.png         | [1, 2, 0, 3]
            X45 X0 X90 X135         | 0.0 45.0 90.0 135.0                     | [1, 0, 2, 3]
            ice.bear a b c          | a b c ice-bear                          | [1, 2, 3, 0]
            """)
    void namesAreMatchedAfterNormalisation(String source, String target, String expectedIndices) {
        assertThat(StimulusMatch.matchStimuli(createList(source, true), createList(target, true))
                        .sourceIndices())
                .hasToString(expectedIndices);
    }

    @Test
    void unorderedStimuliAreNotMatchedByPosition() {
        assertThatThrownBy(() -> StimulusMatch.matchStimuli(
                        createList("d a c b", false), new StimulusList("images", 4, List.of(), true)))
                .hasMessageContaining("no defined stimulus order");
    }

    @Test
    void numberedFilesAreMatchedAcrossSubdirectories(@TempDir Path directory) throws IOException {
        for (int number = 1; number <= 12; number++) {
            Fixtures.writeSolidImage(
                    directory.resolve("%s/%02d.png".formatted(number % 2 == 0 ? "even" : "odd", number)), number);
        }
        StimulusSet stimuli = StimulusSet.loadDirectory(directory);
        List<String> headings =
                IntStream.rangeClosed(1, 12).mapToObj(String::valueOf).toList();
        for (List<String> names : List.of(headings, List.<String>of())) {
            Rdm parityRdm = Rdm.createFromCells("parity", 12, (row, column) -> (row + column) % 2, names);
            var scorer = new RdmScorer(
                    new ReferenceRdms("parity", true, List.of(parityRdm))
                            .alignTo(stimuli)
                            .subjects(),
                    CorrelationMethod.PEARSON);
            assertThat(scorer.computeScores(
                                    stimuli.createCategoryModel().subjects().getFirst())[0])
                    .isGreaterThan(0.999);
        }
    }

    private static StimulusList createList(String names, boolean hasOrder) {
        return new StimulusList(names, 4, List.of(names.split(" ")), hasOrder);
    }
}
