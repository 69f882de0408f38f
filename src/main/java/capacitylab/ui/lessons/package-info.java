/// The bar that guides the user through a lesson. Start at [LessonModel].
@NullMarked
package capacitylab.ui.lessons;

import org.jspecify.annotations.NullMarked;
