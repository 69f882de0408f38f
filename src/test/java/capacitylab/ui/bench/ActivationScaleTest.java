package capacitylab.ui.bench;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.network.Activation;
import capacitylab.network.Operation.ApplyActivation;
import org.junit.jupiter.api.Test;

class ActivationScaleTest {
    @Test
    void everyPositionIsFoundFromItsFunction() {
        for (int position = 0; position <= ActivationScale.MAX_POSITION; position++) {
            assertThat(ActivationScale.findPosition(ActivationScale.getFunction(position)))
                    .hasValue(position);
        }
    }

    @Test
    void ceilingBetweenPositionsSelectsNearest() {
        int position = ActivationScale.findPosition(new ApplyActivation(Activation.RELU, 2.1f))
                .orElseThrow();
        assertThat(ActivationScale.formatTick(position)).isEqualTo("2");
    }

    @Test
    void tanhHasNoPosition() {
        assertThat(ActivationScale.findPosition(new ApplyActivation(Activation.TANH)))
                .isEmpty();
    }
}
