/// Trains a network on the trials that a participant saw. Start at [YokedNetwork].
@NullMarked
package capacitylab.analysis.yoked;

import org.jspecify.annotations.NullMarked;
