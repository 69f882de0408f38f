/// The main window, which creates the views and owns the menus. Start at [MainWindow].
@NullMarked
package capacitylab.ui.shell;

import org.jspecify.annotations.NullMarked;
