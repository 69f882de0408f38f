/// The engine types, and the slots on which a usable device creates engines. Start at [EngineBackend].
@NullMarked
package capacitylab.engine.backend;

import org.jspecify.annotations.NullMarked;
