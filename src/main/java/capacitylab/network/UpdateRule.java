package capacitylab.network;

/// How a training step turns gradients into new weights.
///
/// @param weightDecay the multiple of each convolution and dense weight that is added to its gradient
public record UpdateRule(Optimizer optimizer, double weightDecay) {
    public static final UpdateRule PLAIN_SGD = new UpdateRule(Optimizer.SGD, 0);
}
