/// The public Java API, which `docs/api.md` describes, and the services that the front ends share. Start at
/// [CapacityLab].
@NullMarked
package capacitylab.api;

import org.jspecify.annotations.NullMarked;
