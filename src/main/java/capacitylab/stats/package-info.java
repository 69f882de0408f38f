/// Means, intervals and significance tests over seeds, participants or subjects. Start at [SampleAtX] and [TTests].
@NullMarked
package capacitylab.stats;

import org.jspecify.annotations.NullMarked;
