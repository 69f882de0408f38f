package capacitylab.rsa.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.Rdm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// The files under `rdms` were written by NumPy, SciPy and hdf5storage. Each contains two subjects, the first of which
/// has the values 1 to 10.
class RdmFileTest {
    private static final Path FIXTURE_DIRECTORY = Path.of("src/test/resources/rdms");
    private static final List<Double> FIRST_SUBJECT_VALUES =
            IntStream.rangeClosed(1, 10).mapToObj(i -> (double) i).toList();
    private static final String SQUARE_TABLE = "0,1,2,3,4/1,0,5,6,7/2,5,0,8,9/3,6,8,0,10/4,7,9,10,0";
    private static final String NAMED_TABLE =
            ",a,b,c,d,e/a,0,1,2,3,4/b,1,0,5,6,7/c,2,5,0,8,9/d,3,6,8,0,10/e,4,7,9,10,0";

    @TempDir
    Path directory;

    private static List<Double> listUpperTriangle(Rdm rdm) {
        return IntStream.range(0, rdm.getStimulusCount())
                .boxed()
                .flatMap(row ->
                        IntStream.range(row + 1, rdm.getStimulusCount()).mapToObj(column -> rdm.getValue(row, column)))
                .toList();
    }

    private List<Rdm> writeAndReadTable(String fileName, String lines) throws IOException {
        return new RdmFile(Files.writeString(directory.resolve(fileName), lines.replace('/', '\n')))
                .readReference(Optional.empty())
                .subjects();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "squares.npy",
                "fortran-last.npy",
                "vectors.npz",
                "array-5.mat",
                "sessions-5.mat",
                "sessions-73.mat"
            })
    void binaryLayoutsProduceSameSubjects(String fileName) {
        List<Rdm> subjects = new RdmFile(FIXTURE_DIRECTORY.resolve(fileName))
                .readReference(Optional.empty())
                .subjects();
        assertThat(subjects).hasSize(2);
        assertThat(listUpperTriangle(subjects.getFirst())).isEqualTo(FIRST_SUBJECT_VALUES);
        assertThat(listUpperTriangle(subjects.getLast())).startsWith(200.0, 9.0);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                SQUARE_TABLE,
                NAMED_TABLE,
                "My RDM//" + NAMED_TABLE,
                "0,1,2,3,4/" + SQUARE_TABLE,
                "a,b,c,d,e/" + SQUARE_TABLE,
                ",0,1,2,3,4/0,0,1,2,3,4/1,1,0,5,6,7/2,2,5,0,8,9/3,3,6,8,0,10/4,4,7,9,10,0",
                "0/1,0/2,5,0/3,6,8,0/4,7,9,10,0",
                "0;1,0;2;3;4/1,0;0;5;6;7/2;5;0;8;9/3;6;8;0;10/4;7;9;10;0",
                "a,b,c,d,e,/0,1,2,3,4,a/1,0,5,6,7,b/2,5,0,8,9,c/3,6,8,0,10,d/4,7,9,10,0,e",
                "b,c,d,e/a,1,2,3,4/b,,5,6,7/c,,,8,9/d,,,,10",
                "1,2,3,4/5,6,7/8,9/10",
                "1e0 2 3 4 5 6 7 8 9 10",
                "1/2/3/4/5/6/7/8/9/10",
                "s1,1,2,3,4,5,6,7,8,9,10/s2,9,2,3,4,5,6,7,8,9,1"
            })
    void textLayoutsProduceSameRdm(String lines) throws IOException {
        assertThat(listUpperTriangle(writeAndReadTable("rdm.csv", lines).getFirst()))
                .isEqualTo(FIRST_SUBJECT_VALUES);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0,1,2,3/1,0,4,5/2,4,0,6/3,5,7,0         | not symmetric: row 3, column 4
            0,1,2,3/1,0,,5/2,,0,6/3,5,6,0           | lacks 1 of its 6 values, first for the stimuli 2 and 3
            2,2,2,2,2,2                             | is constant
            9,1,2,3/1,9,4,5/2,4,9,6/3,5,6,9         | contains similarities
            ,a,b,c,d,e/a,0,1,2,3,4/b,1,0,5,6,7/c,2,5,0,8,9/d,3,6,8,0,9/e,4,7,9,9,0/sum,9,8,7,6,5 | it is not square
            1,2,3,4,5,6,7                           | neither a square nor all the pairs
            0,1,2,3/1,0,x,5/2,4,0,6/3,5,6,0         | column 3 is 'x'
            101/205,0.3/310,0.9,0.5/412,0.1,1,0.8/520,0.7,0.2,0.4,0.6 | --headings left
            0,11,12,13,14/11,0,.1,.2,.3/12,.1,0,.4,.5/13,.2,.4,0,.6/14,.3,.5,.6,0 | --headings both
            0,5/1,25/0,75/1,1/0,3/0,2               | could be decimal separators
            """)
    void invalidTableIsRejectedWithCause(String lines, String expectedMessage) {
        assertThatThrownBy(() -> writeAndReadTable("rdm.csv", lines))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void tableHeadingsAreStimulusNames() throws IOException {
        assertThat(writeAndReadTable("named.csv", NAMED_TABLE).getFirst().getStimulusNames())
                .containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void npzFileSuppliesStimulusNames() {
        assertThat(new RdmFile(FIXTURE_DIRECTORY.resolve("vectors.npz"))
                        .readReference(Optional.of("rdms"))
                        .subjects()
                        .getFirst()
                        .getStimulusNames())
                .containsExactly("a", "b", "c", "d", "e");
    }

    @Test
    void subdirectoriesAreReadIfRootHasNoFiles() throws IOException {
        for (String subject : List.of("sub-1/ses-1", "sub-1/ses-2", "sub-2/ses-1")) {
            Files.createDirectories(directory.resolve(subject));
            writeAndReadTable(subject + "/rdm.csv", SQUARE_TABLE);
        }
        assertThat(new RdmFile(directory).readReference(Optional.empty()).subjects())
                .extracting(Rdm::getName)
                .containsExactly("sub-1/rdm", "sub-2/rdm");
    }

    @Test
    void outOfMemoryIsNotReportedAsCorruption() {
        assertThatThrownBy(() -> RdmFileContents.translateFailures(directory, () -> {
                    throw new OutOfMemoryError();
                }))
                .hasMessageContaining("of memory")
                .hasMessageNotContaining("damaged");
    }

    @Test
    void sessionFilesAreAveragedPerSubject() throws IOException {
        writeAndReadTable("sub-01_ses-1.csv", "0,2,3,4,5,6,7,8,9,10");
        writeAndReadTable("sub-01_ses-2.csv", "2,2,3,4,5,6,7,8,9,10");
        writeAndReadTable("sub-02_ses-1.csv", SQUARE_TABLE);
        List<Rdm> subjects =
                new RdmFile(directory).readReference(Optional.empty()).subjects();
        assertThat(subjects).extracting(Rdm::getName).containsExactly("sub-01", "sub-02");
        assertThat(listUpperTriangle(subjects.getFirst())).isEqualTo(FIRST_SUBJECT_VALUES);
    }
}
