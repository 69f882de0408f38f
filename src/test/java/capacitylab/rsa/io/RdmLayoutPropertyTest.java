package capacitylab.rsa.io;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.CorrelationMethod;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.RdmScorer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.OptionalInt;
import java.util.Random;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Writes seeded RDMs in every layout, with shuffled stimuli wherever the layout names them. Reading must either
/// reproduce the scores that were computed before writing, or fail with an error.
class RdmLayoutPropertyTest {
    private static final int TRIAL_COUNT = Integer.getInteger("capacitylab.layoutTrials", 24);

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource(RdmLayout.class)
    void layoutProducesExpectedScoresOrIsRejected(RdmLayout layout) throws IOException {
        var errorMessages = new ArrayList<String>();
        for (int trial = 0; trial < TRIAL_COUNT; trial++) {
            var random = new Random(1000L * trial + layout.name().hashCode());
            SimulatedRdms data = SimulatedRdms.generateRandom(random, layout.supportsMultipleSubjects());
            Path file = layout.writeFile(data, random, Files.createDirectory(directory.resolve("trial" + trial)));
            double[] scores;
            try {
                // Half of the trials omit the stimulus count, which the reader may use to infer the
                // layout.
                OptionalInt stimulusCount =
                        trial % 2 == 0 ? OptionalInt.of(data.getStimulusCount()) : OptionalInt.empty();
                RdmSet subjects = new RdmFile(file).readSubjects(ReadOptions.DEFAULT, stimulusCount);
                assertThat(subjects.getStimulusCount())
                        .as("trial %d: %s", trial, subjects.summary())
                        .isEqualTo(data.getStimulusCount());
                scores = new RdmScorer(subjects.rdms(), CorrelationMethod.PEARSON)
                        .computeScores(Rdm.createFromCells(
                                "model",
                                data.getStimulusCount(),
                                (row, column) -> data.model()[row][column],
                                data.names()));
            } catch (UserFacingException e) {
                errorMessages.add(e.getMessage());
                continue;
            }
            assertThat(scores)
                    .as("trial %d of %s", trial, data)
                    .containsExactly(data.computeCorrelations(), within(1e-6));
        }
        assertThat(errorMessages).noneMatch(message -> message.contains("damaged"));
        assertThat(errorMessages).hasSizeLessThan(TRIAL_COUNT / 2);
    }
}
