/// The plotting toolkit: panels, axes, legends, themes and export formats. It does not use JavaFX. Start at [Figure].
@NullMarked
package capacitylab.chart;

import org.jspecify.annotations.NullMarked;
