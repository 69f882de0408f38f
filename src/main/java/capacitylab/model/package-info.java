/// Trained and pre-trained weights: checkpoints, import, export and batch-norm calibration. Start at [TrainedModel].
@NullMarked
package capacitylab.model;

import org.jspecify.annotations.NullMarked;
