/// The human experiment of Tsvetkov et al. (2023, section 2): its trials, its files and their analysis. Start at
/// [Protocol] and [TrialStateMachine].
@NullMarked
package capacitylab.human;

import org.jspecify.annotations.NullMarked;
