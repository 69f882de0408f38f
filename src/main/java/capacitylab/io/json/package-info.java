/// Strict reading and writing of JSON files and presets. Start at [JsonFiles].
@NullMarked
package capacitylab.io.json;

import org.jspecify.annotations.NullMarked;
