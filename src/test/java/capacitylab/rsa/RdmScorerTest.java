package capacitylab.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.Fixtures;
import capacitylab.rsa.io.RdmFile;
import capacitylab.rsa.io.ReadOptions;
import capacitylab.stats.SampleAtX;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RdmScorerTest {

    /// The expected values are from rsatoolbox.
    @ParameterizedTest
    @CsvSource({
        "tau-a, 0.307936508, 0.123809524, 0.473015873",
        "spearman, 0.414090052, 0.171939277, 0.623585948",
        "pearson, 0.413812255, 0.302549300, 0.699135290"
    })
    void scoresAndCeilingsMatchRsatoolbox(
            String method, double expectedMean, double expectedLower, double expectedUpper) {
        List<Rdm> rdms = IntStream.range(0, 4)
                .mapToObj(k -> new Rdm(
                        "r" + k,
                        IntStream.range(0, 15)
                                .mapToDouble(i -> (i * i * (k + 2) + 3 * k * i) % 17 + i * 0.5)
                                .toArray(),
                        List.of()))
                .toList();
        ModelComparison comparison = ModelComparison.compareModels(
                rdms.subList(0, 1), rdms.subList(1, 4), CorrelationMethod.parseKeyword(method));
        assertThat(new double[] {
                    comparison.models().getFirst().subjects().computeMean(),
                    comparison.noiseCeiling().orElseThrow().lower(),
                    comparison.noiseCeiling().orElseThrow().upper()
                })
                .containsExactly(new double[] {expectedMean, expectedLower, expectedUpper}, within(1e-8));
    }

    @ParameterizedTest
    @CsvSource({
        "target_fmri.mat, IT_RDMs, 15, 0.147007, 0.185500, 0.098913, -0.021012, 0.316231, 0.383885",
        "92_brainRDMs.mat, RDMs, 4, 0.223028, 0.200864, 0.107260, 0.017927, 0.253944, 0.476654"
    })
    void modelScoresOn92StimuliMatchPublishedValues(
            String fileName,
            String variableName,
            int subjectCount,
            double expectedAnimacyScore,
            double expectedMonkeyScore,
            double expectedHmaxScore,
            double expectedV1Score,
            double expectedLower,
            double expectedUpper) {
        ReferenceRdms brainRdms =
                new RdmFile(Fixtures.assumeRealRdmFile(fileName)).readReference(Optional.of(variableName));
        ModelComparison comparison = ModelComparison.compareModels(
                new RdmFile(Fixtures.assumeRealRdmFile("92_modelRDMs.mat"))
                        .readModels(ReadOptions.DEFAULT, OptionalInt.empty())
                        .rdms(),
                brainRdms.subjects(),
                CorrelationMethod.TAU_A);
        assertThat(brainRdms.subjects()).hasSize(subjectCount);
        assertThat(DoubleStream.concat(
                                IntStream.of(0, 2, 4, 5)
                                        .mapToDouble(i -> comparison
                                                .models()
                                                .get(i)
                                                .subjects()
                                                .computeMean()),
                                DoubleStream.of(
                                        comparison.noiseCeiling().orElseThrow().lower(),
                                        comparison.noiseCeiling().orElseThrow().upper()))
                        .toArray())
                .containsExactly(
                        new double[] {
                            expectedAnimacyScore,
                            expectedMonkeyScore,
                            expectedHmaxScore,
                            expectedV1Score,
                            expectedLower,
                            expectedUpper
                        },
                        within(1e-5));
    }

    @Test
    void pixelScoreOn92StimuliMatchesPublishedValue() {
        Rdm pixelRdm = RdmFile.readStimuli(Fixtures.assumeRealRdmFile("Kriegeskorte_Neuron2008_supplementalData.mat"))
                .computePixelRdm(DistanceMetric.CORRELATION);
        assertThat(Arrays.copyOf(pixelRdm.copyValues(), 3))
                .containsExactly(new double[] {0.822681, 0.605701, 1.100127}, within(1e-5));
        assertThat(SampleAtX.of(
                                0,
                                new RdmScorer(
                                                new RdmFile(Fixtures.assumeRealRdmFile("target_fmri.mat"))
                                                        .readReference(Optional.of("IT_RDMs"))
                                                        .subjects(),
                                                CorrelationMethod.TAU_A)
                                        .computeScores(pixelRdm))
                        .computeMean())
                .isCloseTo(0.039259, within(1e-5));
    }
}
