/// Submits an experiment to a Slurm cluster as a job array. Start at [SlurmSubmitter].
@NullMarked
package capacitylab.experiment.slurm;

import org.jspecify.annotations.NullMarked;
