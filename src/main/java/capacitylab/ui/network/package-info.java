/// The Network view, in which the user composes a network and inspects a trained one. Start at
/// [NetworkEditorPane] and [InspectionPane].
@NullMarked
package capacitylab.ui.network;

import org.jspecify.annotations.NullMarked;
