/// Writes the tables, figures and text of a finished analysis to its directory. Start at [ExperimentReportWriter].
@NullMarked
package capacitylab.report;

import org.jspecify.annotations.NullMarked;
