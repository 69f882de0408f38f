package capacitylab.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class RdmTest {
    private static final Rdm NAMED_RDM =
            new Rdm("named", new double[] {1, 2, 3, 4, 5, 6, 7, 8, 9, 10}, List.of("a", "b", "c", "d", "e"));

    @Test
    void matchingIgnoresCaseDirectoryAndExtension() {
        var images = new StimulusList("images", 5, List.of("x/E.png", "b", "c", "d", "A.JPG"), true);
        assertThat(NAMED_RDM.alignTo(images).getValue(0, 1)).isEqualTo(7);
    }

    @Test
    void errorNamesUnmatchedStimulus() {
        var images = new StimulusList("images", 5, List.of("a", "b", "c", "d", "f"), true);
        assertThatThrownBy(() -> NAMED_RDM.alignTo(images)).hasMessageContaining("the stimulus 'f'");
    }

    @Test
    void differentStimulusCountsAreRejected() {
        assertThatThrownBy(() -> NAMED_RDM.alignTo(new StimulusList("the set", 92, List.of(), true)))
                .hasMessage("named has 5 stimuli, but the set has 92");
    }

    @Test
    void percentilesOfUnorderedRdmAreUnordered() {
        assertThat(NAMED_RDM.withoutOrder().toPercentiles().getStimulusList().hasOrder())
                .isFalse();
    }
}
