/// A network as immutable values: layers that expand to a graph of operations, with shapes and parameter counts.
/// Start at [NetworkDefinition].
@NullMarked
package capacitylab.network;

import org.jspecify.annotations.NullMarked;
