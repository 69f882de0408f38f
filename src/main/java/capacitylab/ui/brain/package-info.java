/// The Brain view: representational similarity between networks and brains, and the diet builder. Start at
/// [SimilarityPane] and [DietPane].
@NullMarked
package capacitylab.ui.brain;

import org.jspecify.annotations.NullMarked;
