/// The Results view: one table of every run, with the user's names, tags and notes. Start at [ResultsModel].
@NullMarked
package capacitylab.ui.results;

import org.jspecify.annotations.NullMarked;
