/// The Evaluate mode of the Network view, which tests finished networks on any images. Start at [EvaluationPane].
@NullMarked
package capacitylab.ui.evaluation;

import org.jspecify.annotations.NullMarked;
