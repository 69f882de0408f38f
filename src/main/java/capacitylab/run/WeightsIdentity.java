package capacitylab.run;

/// Identifies pre-trained weights.
///
/// @param sha256 the hash of the weights, independent of the file that contained them
public record WeightsIdentity(String name, String sha256) {}
