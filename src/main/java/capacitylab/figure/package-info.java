/// The figures of runs, studies, the human experiment and representational similarity. Start at [StudyFigure] and
/// [LearningCurvesFigure].
@NullMarked
package capacitylab.figure;

import org.jspecify.annotations.NullMarked;
