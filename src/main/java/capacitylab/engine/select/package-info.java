/// Finds the backends that work on this machine, and resolves `auto` to one of them. Start at [BackendSelector].
@NullMarked
package capacitylab.engine.select;

import org.jspecify.annotations.NullMarked;
