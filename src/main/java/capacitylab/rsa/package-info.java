/// Representational similarity analysis (RSA): representational dissimilarity matrices (RDMs) and their correlation.
/// Start at [Rdm] and [RdmScorer].
@NullMarked
package capacitylab.rsa;

import org.jspecify.annotations.NullMarked;
