package capacitylab.rsa.io;

import capacitylab.rsa.LayerRdm;
import java.util.List;

/// A model from another program, as one RDM for each layer.
///
/// @param layers in order of depth, with the stimuli in the order of the comparison
/// @param hasActivations false if the file contained RDMs, whose distance measure is unknown
/// @param summary sentences that state how the file was read
public record ExternalModel(String name, List<LayerRdm> layers, boolean hasActivations, List<String> summary) {}
