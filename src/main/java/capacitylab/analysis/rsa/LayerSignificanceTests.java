package capacitylab.analysis.rsa;

import capacitylab.analysis.rsa.LayerBootstrap.LayerKey;
import capacitylab.rsa.PairedModelTest;
import java.util.List;
import java.util.Optional;

/// Significance tests of the differences between the layers of each pair of networks.
///
/// @param description complete sentences that state the tests and their scope, or why no test was made
public record LayerSignificanceTests(List<Result> results, String description) {
    /// What a significant difference is evidence about.
    public enum Scope {
        /// At least one of the two groups has a single network, so its variation between seeds is unknown.
        INSTANCES("instances", "†"),
        /// Both groups have several seeds, which the test treats as a random factor.
        CONFIGURATIONS("configurations", "*");

        public final String keyword;

        /// The symbol that marks a significant layer in a figure.
        public final String marker;

        Scope(String keyword, String marker) {
            this.keyword = keyword;
            this.marker = marker;
        }
    }

    /// The test of two layers. The network of `first` precedes that of `second`.
    ///
    /// @param difference the mean score of `first` minus that of `second`
    /// @param adjustedP `p` after the correction for the false discovery rate over all pairs and layers
    public record Result(
            LayerKey first,
            LayerKey second,
            double difference,
            Scope scope,
            String testName,
            double p,
            double adjustedP) {
        public boolean isSignificant() {
            return adjustedP <= PairedModelTest.FALSE_DISCOVERY_RATE;
        }
    }

    /// Returns the test of `layer` against the first network or, for a layer of the first network, against the second.
    public Optional<Result> findPrimaryTest(LayerKey layer) {
        return results.stream()
                .filter(result -> result.first.networkIndex() == 0
                        && (result.second.equals(layer)
                                || (result.first.equals(layer) && result.second.networkIndex() == 1)))
                .findFirst();
    }
}
