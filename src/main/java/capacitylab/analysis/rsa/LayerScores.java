package capacitylab.analysis.rsa;

import capacitylab.rsa.LayerRdm;
import capacitylab.stats.MinFPrime;
import capacitylab.stats.SampleAtX;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;

/// The scores of one network at each layer.
///
/// @param isBaseline true for the untrained copy, which the user did not select
/// @param layers the RDMs of the first seed
/// @param seedScores keyed by the layer's index in `layers`: for each seed, its score for each subject. A layer is
///     omitted if any seed has no RDM for it
public record LayerScores(
        String name,
        RsaNetwork network,
        boolean isBaseline,
        List<LayerRdm> layers,
        SortedMap<Integer, List<double[]>> seedScores) {
    /// Returns one sample for each layer, with the layer index as x and each subject's mean over the seeds as values.
    public List<SampleAtX> computeSubjectMeans() {
        return seedScores.entrySet().stream()
                .map(layer -> SampleAtX.of(layer.getKey(), MinFPrime.averageOverSeeds(layer.getValue())))
                .toList();
    }

    /// Returns the index of the layer with the highest mean score, or 0 if no layer has a score.
    public int findBestLayerIndex() {
        return computeSubjectMeans().stream()
                .max(Comparator.comparingDouble(SampleAtX::computeMean))
                .map(score -> (int) score.x())
                .orElse(0);
    }

    public String getLayerName(int layerIndex) {
        return layers.get(layerIndex).layerName();
    }

    /// Returns the number of seeds; 1 for an external model.
    public int getSeedCount() {
        return Math.max(1, network.listSeeds().size());
    }

    /// Returns the position of `layerIndex` from 0, the first layer, to 1, the last or only layer.
    public double computeRelativeDepth(int layerIndex) {
        return layers.size() == 1 ? 1 : layerIndex / (layers.size() - 1.0);
    }

    /// Returns the index of the layer that is nearest to `relativeDepth`; the deeper one if two are.
    int findNearestLayerIndex(double relativeDepth) {
        return (int) Math.round(relativeDepth * (layers.size() - 1));
    }
}
