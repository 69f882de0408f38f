package capacitylab.network;

import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The settings in which one layer differs from the run's constraints.
///
/// @param sigma the layer's noise standard deviation, which replaces the run's σ
/// @param multiplied whether values are multiplied by N(1, σ²) instead of having N(0, σ²) added
/// @param bottleneck whether the bottleneck applies to this layer instead of the first convolution
/// @param noBatchNorm whether a bias replaces the batch norm
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record LayerOverrides(
        Optional<Double> sigma,
        boolean multiplied,
        boolean beforeActivation,
        boolean trainingOnly,
        Optional<Activation> activation,
        boolean bottleneck,
        boolean frozen,
        boolean noBatchNorm) {
    public static final double MAX_SIGMA = 100;
    public static final String BOTTLENECK_LABEL = "takes the bottleneck";
    public static final LayerOverrides NONE =
            new LayerOverrides(Optional.empty(), false, false, false, Optional.empty(), false, false, false);
    public static final LayerOverrides NO_BATCH_NORM =
            new LayerOverrides(Optional.empty(), false, false, false, Optional.empty(), false, false, true);

    public LayerOverrides {
        sigma.ifPresent(deviation -> Ranges.requireRange("sigma", deviation, 0, MAX_SIGMA));
    }

    /// Returns whether this layer overrides σ with 0.
    public boolean isNoiseDisabled() {
        return sigma.equals(Optional.of(0.0));
    }

    /// Returns a short label for each override.
    public List<String> listLabels() {
        var labels = new ArrayList<String>();
        sigma.ifPresent(
                deviation -> labels.add(isNoiseDisabled() ? "no noise" : "σ = " + TextFormats.formatNumber(deviation)));
        activation.ifPresent(function -> labels.add(function.getTitle()));
        labels.add(multiplied ? "multiplied" : "");
        labels.add(beforeActivation ? "noise first" : "");
        labels.add(trainingOnly ? "training only" : "");
        labels.add(frozen ? "frozen" : "");
        labels.add(noBatchNorm ? "no batch norm" : "");
        labels.add(bottleneck ? BOTTLENECK_LABEL : "");
        labels.removeIf(String::isEmpty);
        return labels;
    }
}
