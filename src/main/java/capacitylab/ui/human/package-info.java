/// The Human view: the full-screen experiment, and the participants' results. Start at [HumanExperimentView].
@NullMarked
package capacitylab.ui.human;

import org.jspecify.annotations.NullMarked;
