/// The Studies view: the study form, the queue and live results. Start at [StudiesView].
@NullMarked
package capacitylab.ui.studies;

import org.jspecify.annotations.NullMarked;
