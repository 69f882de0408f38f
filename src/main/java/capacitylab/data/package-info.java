/// Labelled images, the training subset of a run, and the three conditions. Start at [DataSet] and [DataSubset].
@NullMarked
package capacitylab.data;

import org.jspecify.annotations.NullMarked;
