/// The host system: application directories, child Java processes and the CPU's vector capabilities. Start at
/// [AppDirectories].
@NullMarked
package capacitylab.platform;

import org.jspecify.annotations.NullMarked;
