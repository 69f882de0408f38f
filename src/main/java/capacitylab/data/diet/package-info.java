/// Visual diets, built as Mehrer et al. (2017) built their eco-set and its control. Start at [DietDefinition] and
/// [DietBuilder].
@NullMarked
package capacitylab.data.diet;

import org.jspecify.annotations.NullMarked;
