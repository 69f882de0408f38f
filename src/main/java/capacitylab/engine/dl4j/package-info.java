/// The independent reference for the other engines: a Deeplearning4j `ComputationGraph` of stock layers. Start at
/// [Dl4jEngine].
@NullMarked
package capacitylab.engine.dl4j;

import org.jspecify.annotations.NullMarked;
