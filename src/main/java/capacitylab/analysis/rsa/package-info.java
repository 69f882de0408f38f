/// Computes the representational dissimilarity matrices (RDMs) of a network's layers, and scores them against a
/// reference. Start at [LayerwiseRsaResult].
@NullMarked
package capacitylab.analysis.rsa;

import org.jspecify.annotations.NullMarked;
