package capacitylab.ui.bench;

import capacitylab.format.TextFormats;
import capacitylab.network.Activation;
import capacitylab.network.Operation.ApplyActivation;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/// The positions of the activation slider: ReLU, then ReLU with ever lower ceilings, and finally the sigmoid.
final class ActivationScale {
    private static final List<Float> CEILINGS =
            List.of(Float.POSITIVE_INFINITY, 8f, 6f, 4f, 3f, 2.5f, 2f, 1.5f, 1.25f, 1f, 0.75f, 0.5f);

    /// The position of the sigmoid. Position 0 is ReLU without a ceiling.
    static final int MAX_POSITION = CEILINGS.size();

    private ActivationScale() {}

    /// Returns the function at `position`, which is from 0 to [#MAX_POSITION].
    static ApplyActivation getFunction(int position) {
        return position == MAX_POSITION
                ? new ApplyActivation(Activation.SIGMOID)
                : new ApplyActivation(Activation.RELU, CEILINGS.get(position));
    }

    /// Returns the position that is nearest to `activation`, or empty for a function that is not on the scale.
    static OptionalInt findPosition(ApplyActivation activation) {
        return IntStream.rangeClosed(0, MAX_POSITION)
                .boxed()
                .filter(position -> getFunction(position).function() == activation.function()
                        && getFunction(position).hasCeiling() == activation.hasCeiling())
                .sorted(Comparator.comparingDouble(
                        position -> Math.abs(getFunction(position).ceiling() - activation.ceiling())))
                .mapToInt(Integer::intValue)
                .findFirst();
    }

    /// Returns the tick label at `position`, which is the ceiling or else the function's name.
    static String formatTick(int position) {
        ApplyActivation activation = getFunction(position);
        return activation.hasCeiling()
                ? TextFormats.formatNumber(activation.ceiling())
                : activation.function().getTitle();
    }
}
