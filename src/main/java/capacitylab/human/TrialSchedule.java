package capacitylab.human;

import capacitylab.random.RandomKey;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.RandomStringUtils;

/// One participant's images and trial order, both derived deterministically from the participant ID.
public record TrialSchedule(String participantId, Protocol protocol) {
    /// The characters of a participant ID. There are no vowels, so that an ID spells no word, and no digits, so
    /// that no spreadsheet converts it to a number or a date.
    private static final String ID_ALPHABET = "bcdfghjkmnpqrstvwxz";

    /// Returns a schedule for a new participant, whose ID is `p-` followed by ten random letters.
    public static TrialSchedule createWithRandomId(Protocol protocol) {
        return new TrialSchedule("p-" + RandomStringUtils.secure().next(10, ID_ALPHABET), protocol);
    }

    /// Returns the category, 0 or 1, of the participant's image at `imageIndex`. The index alone can determine it
    /// because the images are sampled in random order.
    public static int getCategory(int imageIndex) {
        return imageIndex % 2;
    }

    /// Returns the image index of each trial. Within the training phase and within the test phase, every image
    /// appears once before any is repeated.
    public int[] computeImageOrder() {
        return IntStream.concat(
                        shuffleRounds(1, protocol.getValue(ProtocolParameter.TRAINING_TRIALS)),
                        shuffleRounds(2, protocol.getValue(ProtocolParameter.TEST_TRIALS)))
                .toArray();
    }

    /// Returns the indices of the participant's images in a stimulus pool of `poolSize` images.
    int[] samplePoolIndices(int poolSize) {
        return Arrays.copyOf(
                deriveRandomKey()
                        .deriveChild(0)
                        .createGenerator()
                        .shuffleCopy(IntStream.range(0, poolSize).toArray()),
                protocol.getValue(ProtocolParameter.IMAGES));
    }

    RandomKey derivePixelKey() {
        return deriveRandomKey().deriveChild(3);
    }

    private IntStream shuffleRounds(int phase, int trialCount) {
        int[] imageIndices =
                IntStream.range(0, protocol.getValue(ProtocolParameter.IMAGES)).toArray();
        return IntStream.range(0, Math.ceilDiv(trialCount, imageIndices.length))
                .flatMap(round -> Arrays.stream(deriveRandomKey()
                        .deriveChild(phase)
                        .deriveChild(round)
                        .createGenerator()
                        .shuffleCopy(imageIndices)))
                .limit(trialCount);
    }

    private RandomKey deriveRandomKey() {
        return new RandomKey(ByteBuffer.wrap(DigestUtils.sha256(participantId)).getLong());
    }
}
