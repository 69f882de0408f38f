package capacitylab.rsa;

import capacitylab.stats.FalseDiscoveryRate;
import capacitylab.task.TaskMonitor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/// The bootstrap of model RDMs, with a test of each pair of models.
public record BootstrapComparison(BootstrapResult result, List<PairTest> pairwiseTests) {
    /// A two-sided t test of two models on the bootstrap's variance. The component names are keys of the `--json`
    /// output.
    ///
    /// @param q `p` adjusted for the false discovery rate over all pairs
    public record PairTest(String first, String second, double t, int df, double p, double q) {}

    /// Bootstraps the scores of `models` against `subjects`.
    ///
    /// @param monitor receives the completed fraction, from 0 to 1
    public static BootstrapComparison compareModels(
            List<Rdm> models,
            List<Rdm> subjects,
            CorrelationMethod method,
            BootstrapConfig config,
            TaskMonitor monitor) {
        BootstrapResult result = new BootstrapEvaluator(
                        models.stream().map(List::of).toList(), subjects, method)
                .runBootstrap(config, monitor);
        record Pair(String first, String second, BootstrapResult.Estimate difference) {}
        var pairs = new ArrayList<Pair>();
        for (int first = 0; first < models.size(); first++) {
            for (int second = first + 1; second < models.size(); second++) {
                pairs.add(new Pair(
                        models.get(first).getName(),
                        models.get(second).getName(),
                        result.estimateDifference(first, second)));
            }
        }
        double[] pValues = pairs.stream()
                .mapToDouble(pair -> pair.difference.computePValue())
                .toArray();
        double[] adjustedPValues = FalseDiscoveryRate.adjustPValues(pValues);
        return new BootstrapComparison(
                result,
                IntStream.range(0, pairs.size())
                        .mapToObj(index -> new PairTest(
                                pairs.get(index).first,
                                pairs.get(index).second,
                                pairs.get(index).difference.computeT(),
                                pairs.get(index).difference.degreesOfFreedom(),
                                pValues[index],
                                adjustedPValues[index]))
                        .toList());
    }
}
