/// Tests and inspects a trained network: perturbed images, filters, feature maps and receptive fields. Start at
/// [ModelEvaluator], [NetworkInspector] and [PerturbationEvaluator].
@NullMarked
package capacitylab.evaluation;

import org.jspecify.annotations.NullMarked;
