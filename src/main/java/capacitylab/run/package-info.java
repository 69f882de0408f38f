/// The values that describe one run: its record, schedule, metrics and result. Start at [RunRecord] and [RunResult].
@NullMarked
package capacitylab.run;

import org.jspecify.annotations.NullMarked;
