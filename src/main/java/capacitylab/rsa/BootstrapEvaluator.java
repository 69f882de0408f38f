package capacitylab.rsa;

import capacitylab.random.RandomKey;
import capacitylab.stats.MinFPrime;
import capacitylab.task.TaskMonitor;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/// Scores models and the noise ceiling on bootstrap resamples. A resample is represented by weights on the distinct
/// pairs of stimuli, which gives the same correlations as the resampled RDMs from about 40 % as many values.
public final class BootstrapEvaluator {
    private final CorrelationMethod method;
    private final List<Rdm> subjects;
    private final List<List<Rdm>> models;
    private final Sample fullSample;

    /// The subjects' RDMs on one sample of stimuli, and each model's score for each subject.
    private record Sample(PreparedSubjects subjects, List<double[]> modelScores) {
        /// Returns each model's mean score, followed by the lower and the upper bound of the noise ceiling.
        double[] evaluateSubjects(int[] subjectCounts) {
            RdmScorer.NoiseCeiling ceiling = subjects.computeNoiseCeiling(subjectCounts);
            return DoubleStream.concat(
                            modelScores.stream()
                                    .mapToDouble(scores -> IntStream.range(0, scores.length)
                                                    .mapToDouble(index -> subjectCounts[index] * scores[index])
                                                    .sum()
                                            / scores.length),
                            replaceUndefined(ceiling.lower(), ceiling.upper()))
                    .toArray();
        }
    }

    /// Creates an evaluator whose results are indexed as `models` is.
    ///
    /// @param models for each model, one RDM for each seed; the seeds' scores are averaged
    public BootstrapEvaluator(List<List<Rdm>> models, List<Rdm> subjects, CorrelationMethod method) {
        this.method = method;
        this.subjects = Rdm.alignAll(subjects);
        StimulusList stimuli = this.subjects.getFirst().getStimulusList();
        this.models = models.stream()
                .map(seeds -> seeds.stream().map(rdm -> rdm.alignTo(stimuli)).toList())
                .toList();
        fullSample = scoreSample(RankedValues.createUnitWeights(this.subjects.getFirst().values.length));
    }

    /// Evaluates the resamples of `config` in parallel.
    ///
    /// @param monitor receives the completed fraction, from 0 to 1
    /// @throws capacitylab.error.UserFacingException if `config` resamples a single subject
    public BootstrapResult runBootstrap(BootstrapConfig config, TaskMonitor monitor) {
        var key = new RandomKey(config.seed());
        return evaluateResamples(
                config,
                index -> BootstrapResample.drawResample(
                        key.deriveChild(index),
                        subjects.size(),
                        subjects.getFirst().getStimulusCount()),
                monitor);
    }

    BootstrapResult evaluateResamples(
            BootstrapConfig config, IntFunction<BootstrapResample> resamples, TaskMonitor monitor) {
        config.requireSubjects(subjects.size());
        var completedCount = new AtomicInteger();
        List<List<double[]>> evaluations = IntStream.range(0, config.resampleCount())
                .parallel()
                .mapToObj(index -> {
                    monitor.token().throwIfCancelled();
                    List<double[]> evaluation = evaluateResample(config.factor(), resamples.apply(index));
                    // Progress listeners are not thread-safe.
                    synchronized (completedCount) {
                        monitor.reportProgress((double) completedCount.incrementAndGet() / config.resampleCount());
                    }
                    return evaluation;
                })
                .toList();
        return new BootstrapResult(config, subjects.size(), subjects.getFirst().getStimulusCount(), evaluations);
    }

    /// Returns one evaluation or, for both factors, three: with the subjects, the stimuli, and both resampled.
    private List<double[]> evaluateResample(BootstrapConfig.Factor factor, BootstrapResample resample) {
        int[] allSubjects = RankedValues.createUnitWeights(subjects.size());
        return switch (factor) {
            case SUBJECTS -> List.of(fullSample.evaluateSubjects(resample.subjectCounts()));
            case STIMULI -> List.of(scoreSample(resample.countPairs()).evaluateSubjects(allSubjects));
            case BOTH -> {
                Sample sample = scoreSample(resample.countPairs());
                yield List.of(
                        fullSample.evaluateSubjects(resample.subjectCounts()),
                        sample.evaluateSubjects(allSubjects),
                        sample.evaluateSubjects(resample.subjectCounts()));
            }
        };
    }

    private Sample scoreSample(int[] pairCounts) {
        int[] pairIndices = IntStream.range(0, pairCounts.length)
                .filter(index -> pairCounts[index] > 0)
                .toArray();
        Function<Rdm, double[]> selectValues = rdm -> {
            double[] values = new double[pairIndices.length];
            Arrays.setAll(values, index -> rdm.values[pairIndices[index]]);
            return values;
        };
        var preparedSubjects = new PreparedSubjects(
                subjects.stream().map(selectValues).toList(),
                Arrays.stream(pairIndices).map(index -> pairCounts[index]).toArray(),
                method);
        return new Sample(
                preparedSubjects,
                models.stream()
                        .map(seeds -> MinFPrime.averageOverSeeds(seeds.stream()
                                .map(rdm -> replaceUndefined(preparedSubjects.computeScores(selectValues.apply(rdm)))
                                        .toArray())
                                .toList()))
                        .toList());
    }

    /// Replaces the correlation of an RDM that is constant in a resample by 0, as rsatoolbox does.
    private static DoubleStream replaceUndefined(double... correlations) {
        return Arrays.stream(correlations).map(correlation -> Double.isNaN(correlation) ? 0 : correlation);
    }
}
