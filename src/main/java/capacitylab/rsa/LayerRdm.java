package capacitylab.rsa;

import java.util.Optional;

/// One layer's RDM or, if `rdm` is empty, the reason in `errorMessage`.
public record LayerRdm(String layerName, Optional<Rdm> rdm, String errorMessage) {}
