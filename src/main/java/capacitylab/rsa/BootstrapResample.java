package capacitylab.rsa;

import capacitylab.random.RandomKey;
import capacitylab.random.UniformGenerator;
import java.util.Arrays;

/// One draw with replacement of the subjects and of the stimuli, as the number of times that each was drawn.
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record BootstrapResample(int[] subjectCounts, int[] stimulusCounts) {
    /// With fewer distinct stimuli, an RDM has at most one distinct value.
    private static final int MIN_DISTINCT_STIMULUS_COUNT = 3;

    /// Draws the resample of `key`. A draw with too few distinct stimuli is repeated.
    static BootstrapResample drawResample(RandomKey key, int subjectCount, int stimulusCount) {
        UniformGenerator generator = key.createGenerator();
        int[] subjectCounts = drawCounts(generator, subjectCount);
        int[] stimulusCounts;
        do {
            stimulusCounts = drawCounts(generator, stimulusCount);
        } while (Arrays.stream(stimulusCounts).filter(count -> count > 0).count() < MIN_DISTINCT_STIMULUS_COUNT);
        return new BootstrapResample(subjectCounts, stimulusCounts);
    }

    /// Returns how often each pair of different stimuli occurs, indexed as in [Rdm#computePairIndex]. A pair of
    /// two copies of one stimulus is left out: its dissimilarity is 0 in every RDM, which would inflate all
    /// correlations.
    int[] countPairs() {
        int[] pairCounts = new int[stimulusCounts.length * (stimulusCounts.length - 1) / 2];
        for (int row = 0, pairIndex = 0; row < stimulusCounts.length; row++) {
            for (int column = row + 1; column < stimulusCounts.length; column++) {
                pairCounts[pairIndex++] = stimulusCounts[row] * stimulusCounts[column];
            }
        }
        return pairCounts;
    }

    private static int[] drawCounts(UniformGenerator generator, int itemCount) {
        int[] counts = new int[itemCount];
        for (int draw = 0; draw < itemCount; draw++) {
            counts[generator.nextInt(itemCount)]++;
        }
        return counts;
    }
}
