package capacitylab.evaluation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ErrorConsistencyTest {
    @TempDir
    Path directory;

    /// Reads a table whose rows are separated by spaces.
    private ScoredImages readScores(String rows) throws IOException {
        return ScoredImages.readTable(
                Files.writeString(directory.resolve("answers.csv"), "image,label,correct\n" + rows.replace(' ', '\n')));
    }

    private ScoredImages createScores(IntPredicate isCorrect) throws IOException {
        return readScores(IntStream.range(0, 200)
                .mapToObj(i -> i + ",cat," + (isCorrect.test(i) ? 1 : 0))
                .collect(Collectors.joining(" ")));
    }

    /// The expected value is from scikit-learn's `cohen_kappa_score`.
    @Test
    void kappaMatchesScikitLearn() throws IOException {
        var consistency = ErrorConsistency.compare(createScores(i -> i < 130), createScores(i -> i < 90 || i >= 185));
        assertThat(consistency.kappa()).isCloseTo(0.4416243654822335, within(1e-12));
    }

    /// The expected values are from SciPy's paired percentile `bootstrap`, with 100,000 resamples.
    @Test
    void intervalMatchesScipy() throws IOException {
        var consistency = ErrorConsistency.compare(createScores(i -> i < 130), createScores(i -> i < 90 || i >= 185));
        assertThat(new double[] {consistency.lower(), consistency.upper()})
                .containsExactly(new double[] {0.3178, 0.5606}, within(0.012));
    }

    @Test
    void imagesArePairedByName() throws IOException {
        assertThat(ErrorConsistency.compare(readScores("a,cat,1 b,cat,0"), readScores("b,cat,0 a,cat,1"))
                        .kappa())
                .isEqualTo(1);
    }

    @Test
    void observerWithoutErrorsIsExplained() throws IOException {
        assertThat(ErrorConsistency.compare(readScores("a,cat,1 b,cat,1"), readScores("a,cat,1 b,cat,0"))
                        .describeResult())
                .contains("0 by definition");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a,cat,1 b,cat,1 | a,cat,1 b,cat,1 | neither made an error
            a,cat,0 b,cat,0 | a,cat,0 b,cat,0 | both were always wrong
            a,cat, b,cat,   | a,cat, b,cat,   | no answer was scored
            a,cat,1 b,cat,0 | a,cat,1         | only the first was scored on 1 image, such as 'b'
            a,cat,1         | a,cat,1 b,cat,0 | only the second
            a,cat,1 b,cat,0 | a,cat,1 b,dog,0 | is labelled 'cat' and 'dog'
            a,cat,2         | a,cat,1         | in row 2, correct must be 0 or 1
            """)
    void incomparableAnswersAreRefused(String firstRows, String secondRows, String expectedText) {
        assertThatThrownBy(() -> ErrorConsistency.compare(readScores(firstRows), readScores(secondRows)))
                .hasMessageContaining(expectedText);
    }
}
