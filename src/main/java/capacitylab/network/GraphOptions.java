package capacitylab.network;

/// The settings of a run that, with its [NetworkDefinition] and class count, determine its [OperationGraph]. The
/// run's σ is not one of them, because it can change during training.
///
/// @param activationCeiling the upper bound of every ReLU, or 0 for none
/// @param freezesBackbone whether the backbone keeps its weights and its stored batch-norm statistics
public record GraphOptions(
        Activation activation,
        double activationCeiling,
        Bottleneck bottleneck,
        HiddenNoise hiddenNoise,
        InputStage inputStage,
        UpdateRule updateRule,
        boolean freezesBackbone) {
    /// The form of the noise that has the run's σ. A layer with its own σ is not affected.
    public record HiddenNoise(NoiseType type, NoisePhase phase, LayerSelection layers) {
        public static final HiddenNoise DEFAULT =
                new HiddenNoise(NoiseType.ADDITIVE, NoisePhase.ALWAYS, LayerSelection.ALL);
    }

    /// The changes to a standardised image, in the order in which they are made.
    ///
    /// @param blur the standard deviation of a Gaussian blur, in pixels
    /// @param noise the standard deviation of additive Gaussian noise
    public record InputStage(Augmentation augmentation, double blur, double noise) {
        public static final InputStage NONE = new InputStage(Augmentation.NONE, 0, 0);
    }

    /// Returns the options with these two constraints, and the default of every other setting.
    public static GraphOptions of(Activation activation, Bottleneck bottleneck) {
        return new GraphOptions(
                activation, 0, bottleneck, HiddenNoise.DEFAULT, InputStage.NONE, UpdateRule.PLAIN_SGD, false);
    }

    public GraphOptions withInputStage(InputStage newInputStage) {
        return new GraphOptions(
                activation, activationCeiling, bottleneck, hiddenNoise, newInputStage, updateRule, freezesBackbone);
    }
}
