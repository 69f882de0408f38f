/// Writes NumPy's archives. Start at [NpzWriter].
@NullMarked
package capacitylab.io.numpy;

import org.jspecify.annotations.NullMarked;
