package capacitylab.rsa;

import capacitylab.stats.SampleAtX;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/// The scores of model RDMs against subjects' RDMs, with the noise ceiling and a test of each pair of models.
public record ModelComparison(
        List<PairedModelTest.ModelScores> models,
        Optional<RdmScorer.NoiseCeiling> noiseCeiling,
        List<PairedModelTest> pairwiseTests) {
    /// Correlates each of `models` with each of `subjects`, and tests every pair of models.
    ///
    /// @throws capacitylab.error.UserFacingException if the stimuli of the RDMs cannot be matched
    public static ModelComparison compareModels(List<Rdm> models, List<Rdm> subjects, CorrelationMethod method) {
        var scorer = new RdmScorer(subjects, method);
        List<PairedModelTest.ModelScores> scores = models.parallelStream()
                .map(model ->
                        new PairedModelTest.ModelScores(model.getName(), SampleAtX.of(0, scorer.computeScores(model))))
                .toList();
        return new ModelComparison(
                scores,
                scorer.computeNoiseCeiling(),
                PairedModelTest.testPairs(IntStream.range(0, scores.size())
                        .boxed()
                        .flatMap(i -> scores.stream().skip(i + 1).map(other -> Map.entry(scores.get(i), other)))
                        .toList()));
    }
}
