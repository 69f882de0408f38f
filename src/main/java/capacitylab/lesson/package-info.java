/// Guided lessons as values, and the check of the results that their steps expect. Start at [Lesson].
@NullMarked
package capacitylab.lesson;

import org.jspecify.annotations.NullMarked;
