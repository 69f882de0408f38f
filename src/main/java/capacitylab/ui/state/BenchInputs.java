package capacitylab.ui.state;

import capacitylab.data.Condition;
import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineType;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.network.NetworkDefinition;
import capacitylab.settings.WeightInitialisation;
import java.util.List;
import java.util.Map;

/// The values of the Bench's controls. Unlike an experiment, they need not be valid.
///
/// @param fieldTexts the content of each text field, by the key of its setting
/// @param weights the source of the pre-trained weights; empty for none
record BenchInputs(
        String preset,
        NetworkDefinition network,
        double shuffledShare,
        double sigma,
        Activation activation,
        Bottleneck bottleneck,
        boolean alsoWithoutNoise,
        List<Condition> conditions,
        EngineType engine,
        Precision precision,
        Map<String, String> fieldTexts,
        String weights,
        List<WeightInitialisation> starts) {}
