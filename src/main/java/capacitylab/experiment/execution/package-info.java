/// Plans an experiment's jobs and executes them on a backend. Start at [ExperimentRunner].
@NullMarked
package capacitylab.experiment.execution;

import org.jspecify.annotations.NullMarked;
