/// Draws any setting or metric of any runs against any other. Start at [PlotSpecification] and [PlotFigure].
@NullMarked
package capacitylab.figure.plot;

import org.jspecify.annotations.NullMarked;
