/// The command line, and the program's entry point. Start at [Main].
@NullMarked
package capacitylab.cli;

import org.jspecify.annotations.NullMarked;
