package capacitylab.analysis.rsa;

import capacitylab.analysis.rsa.LayerBootstrap.LayerKey;
import capacitylab.analysis.rsa.LayerSignificanceTests.Result;
import capacitylab.analysis.rsa.LayerSignificanceTests.Scope;
import capacitylab.format.TextFormats;
import capacitylab.rsa.BootstrapResult;
import capacitylab.rsa.PairedModelTest;
import capacitylab.rsa.ReferenceRdms;
import capacitylab.stats.FalseDiscoveryRate;
import capacitylab.stats.MinFPrime;
import capacitylab.stats.SampleAtX;
import capacitylab.stats.WilcoxonSignedRank;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Tests each pair of the selected networks, or the only one against its untrained copy. Each layer of the shallower
/// network is tested against the layer of the other that is nearest in relative depth.
final class NetworkPairTester {
    private final List<LayerScores> networks;
    private final ReferenceRdms reference;
    private final Optional<LayerBootstrap> bootstrap;

    /// The results so far, whose p values are not yet adjusted.
    private final List<Result> results = new ArrayList<>();

    private final Set<String> notes = new LinkedHashSet<>();

    NetworkPairTester(List<LayerScores> allNetworks, ReferenceRdms reference, Optional<LayerBootstrap> bootstrap) {
        networks = allNetworks.size() > 2
                ? allNetworks.stream().filter(scores -> !scores.isBaseline()).toList()
                : allNetworks;
        this.reference = reference;
        this.bootstrap = bootstrap;
    }

    /// Runs the tests, and adjusts their p values as one family.
    LayerSignificanceTests testAllPairs() {
        for (int first = 0; first < networks.size(); first++) {
            for (int second = first + 1; second < networks.size(); second++) {
                testPair(first, second);
            }
        }
        double[] adjustedPValues = FalseDiscoveryRate.adjustPValues(
                results.stream().mapToDouble(Result::p).toArray());
        return new LayerSignificanceTests(
                IntStream.range(0, results.size())
                        .mapToObj(index -> {
                            Result result = results.get(index);
                            return new Result(
                                    result.first(),
                                    result.second(),
                                    result.difference(),
                                    result.scope(),
                                    result.testName(),
                                    result.p(),
                                    adjustedPValues[index]);
                        })
                        .toList(),
                (describeTests() + " " + String.join(" ", notes)).strip());
    }

    private void testPair(int firstIndex, int secondIndex) {
        LayerScores first = networks.get(firstIndex);
        LayerScores second = networks.get(secondIndex);
        boolean hasSingleInstance = Math.min(first.getSeedCount(), second.getSeedCount()) == 1;
        boolean hasSeeds = Math.max(first.getSeedCount(), second.getSeedCount()) > 1;
        if (hasSingleInstance && haveSameConfiguration(first.network(), second.network())) {
            notes.add(
                    networks.size() == 2
                            ? "This compares these network instances only. They have the same configuration, so any difference is variation between seeds and is not tested."
                            : "Seeds of the same configuration are not tested against each other.");
            return;
        }
        if (hasSingleInstance) {
            notes.add(describeInstanceScope(hasSeeds));
        }
        if (!hasSeeds && bootstrap.isEmpty()) {
            if (!reference.isMeasured()) {
                return;
            }
            PairedModelTest.describeSampleSizeLimit(reference.subjects().size()).ifPresent(notes::add);
        }
        if (first.layers().size() != second.layers().size()) {
            notes.add(
                    "Where depths differ, each layer of the shallower network is tested against the other's nearest in relative depth.");
        }
        LayerScores shallower = first.layers().size() <= second.layers().size() ? first : second;
        for (int layerIndex = 0; layerIndex < shallower.layers().size(); layerIndex++) {
            double depth = shallower.computeRelativeDepth(layerIndex);
            testLayers(
                    new LayerKey(firstIndex, first.findNearestLayerIndex(depth)),
                    new LayerKey(secondIndex, second.findNearestLayerIndex(depth)),
                    hasSingleInstance ? Scope.INSTANCES : Scope.CONFIGURATIONS,
                    hasSeeds);
        }
    }

    private void testLayers(LayerKey first, LayerKey second, Scope scope, boolean hasSeeds) {
        List<double[]> firstScores =
                networks.get(first.networkIndex()).seedScores().get(first.layerIndex());
        List<double[]> secondScores =
                networks.get(second.networkIndex()).seedScores().get(second.layerIndex());
        if (firstScores == null || secondScores == null) {
            return;
        }
        OptionalDouble pValue;
        String testName;
        if (bootstrap.isPresent()) {
            BootstrapResult.Estimate estimate = bootstrap.get().estimateDifference(first, second);
            pValue = hasSeeds
                    ? MinFPrime.computePValue(
                            estimate.mean(),
                            estimate.variance(),
                            estimate.degreesOfFreedom(),
                            firstScores,
                            secondScores)
                    : OptionalDouble.of(estimate.computePValue());
            testName = (hasSeeds ? "min F′ test over seeds and" : "two-sided t test on") + " the bootstrap of the "
                    + bootstrap.get().result().getConfig().factor().getTitle();
        } else if (hasSeeds) {
            pValue = MinFPrime.computePValue(firstScores, secondScores);
            testName = reference.subjects().size() > 1
                    ? "min F′ test over seeds and subjects"
                    : "Welch's t test over seeds";
        } else {
            pValue = OptionalDouble.of(WilcoxonSignedRank.computeTest(firstScores.getFirst(), secondScores.getFirst())
                    .p());
            testName = "exact two-sided Wilcoxon signed-rank test over subjects";
        }
        double difference = computeMeanScore(firstScores) - computeMeanScore(secondScores);
        pValue.ifPresent(p -> results.add(new Result(first, second, difference, scope, testName, p, p)));
    }

    private String describeInstanceScope(boolean hasSeeds) {
        if (networks.size() > 2) {
            return "A comparison with a single network holds for that instance only; other seeds may give another result.";
        }
        return hasSeeds
                ? "One of the two groups is a single network, so this holds for that instance only; other seeds may give another result."
                : "This compares these two network instances only; other seeds may give another result.";
    }

    private String describeTests() {
        if (results.isEmpty()) {
            return "";
        }
        if (networks.size() == 2) {
            return "%s marks a layer where the first two differ: %s, false discovery rate %s."
                    .formatted(
                            results.getFirst().scope().marker,
                            results.getFirst().testName(),
                            PairedModelTest.FALSE_DISCOVERY_RATE);
        }
        return "A mark shows a layer where the network of its colour differs from the first (%s), at a false discovery rate of %s over the %s of all pairs."
                .formatted(
                        results.stream()
                                .map(result -> result.scope().marker + " " + result.testName())
                                .distinct()
                                .collect(Collectors.joining("; ")),
                        PairedModelTest.FALSE_DISCOVERY_RATE,
                        TextFormats.formatQuantity(results.size(), "test"));
    }

    private static boolean haveSameConfiguration(RsaNetwork first, RsaNetwork second) {
        return first instanceof RsaNetwork.Seeds(List<RsaModel> firstModels)
                && second instanceof RsaNetwork.Seeds(List<RsaModel> secondModels)
                && firstModels.getFirst().hasSameConfiguration(secondModels.getFirst());
    }

    private static double computeMeanScore(List<double[]> seedScores) {
        return SampleAtX.of(0, MinFPrime.averageOverSeeds(seedScores)).computeMean();
    }
}
