package capacitylab.human;

import static capacitylab.human.SimulatedParticipants.simulateTestScore;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.error.UserFacingException;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParticipantFileTest {
    private static final ParticipantRecord PARTICIPANT =
            simulateTestScore("p-one", Protocol.createClassroomProtocol(Protocol.RANDOM_PIXELS), 12);

    @TempDir
    Path directory;

    private Path writeParticipant() {
        Path file = directory.resolve("a.csv");
        ParticipantFile.writeParticipant(PARTICIPANT, file);
        return file;
    }

    @Test
    void spreadsheetRoundTripPreservesParticipant() throws IOException {
        Path file = writeParticipant();
        var lines = new ArrayList<>(Files.readAllLines(file));
        String header = lines.removeFirst().toUpperCase(Locale.ROOT).replace('_', ' ');
        Collections.shuffle(lines, new Random(1));
        String germanCsv = ("Class 3b\n\n" + header + "\n" + String.join("\n,,,\n", lines))
                .replace(',', ';')
                .replace(";3000;", ";3.000;")
                .replace(";600;", ";600,00;")
                .replace("\n", "\r\n");
        for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            Files.writeString(file, "\uFEFF" + germanCsv, charset);
            assertThat(ParticipantFile.readParticipants(file)).containsExactly(PARTICIPANT);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            rt_ms,      | time,        | no column named rt_ms
            ,600,       | ,0.6,        | in row 2, rt_ms must be a non-negative integer
            p-one,2,    | p-one,1,     | repeats trial 1 with different values
            p-one,2,    | p-one,999,   | trial must be from 1 to 140
            ,zx,1,      | ,zx,2,       | needs a newer Capacity Lab
            """)
    void invalidFileIsRejectedWithCause(String original, String replacement, String expectedMessage)
            throws IOException {
        Path file = writeParticipant();
        Files.writeString(file, Files.readString(file).replace(original, replacement));
        assertThatThrownBy(() -> ParticipantFile.readParticipants(file))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining(expectedMessage);
    }

    /// The fixture was recorded by a script that pressed keys at random. It pins format 1, so it must never be
    /// regenerated.
    @Test
    void format1ParticipantFileLoads() {
        ParticipantRecord participant = ParticipantFile.readParticipants(
                        Path.of("src/test/resources/participant-format-1.csv"))
                .getFirst();
        assertThat(participant.getProtocol()).isEqualTo(Protocol.createClassroomProtocol(Protocol.RANDOM_PIXELS));
        assertThat(participant.trials().stream().mapToInt(Trial::imageIndex).toArray())
                .isEqualTo(participant.schedule().computeImageOrder());
        assertThat(participant.computeTestAccuracy()).hasValue(0.55);
    }
}
