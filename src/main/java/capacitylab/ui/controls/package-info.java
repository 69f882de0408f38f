/// The controls, layouts and dialogs that several views use. Start at [ControlFactory].
@NullMarked
package capacitylab.ui.controls;

import org.jspecify.annotations.NullMarked;
