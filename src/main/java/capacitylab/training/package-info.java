/// The training loop of one run, with its evaluation and its pause and stop controls. Start at [TrainingRun].
@NullMarked
package capacitylab.training;

import org.jspecify.annotations.NullMarked;
