/// The registry in which each setting is declared once, and the values of a run. Start at [Setting] and
/// [RunSettings].
@NullMarked
package capacitylab.settings;

import org.jspecify.annotations.NullMarked;
