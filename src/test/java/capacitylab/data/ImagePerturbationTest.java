package capacitylab.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.random.RandomKey;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ImagePerturbationTest {
    @Test
    void requestedFractionIsReplacedByUniformValues() {
        float[] image = new float[40_000];
        Arrays.fill(image, 2);
        new PerturbationTest(Optional.empty(), 0.3).perturbImage(image, new RandomKey(1));
        assertThat(IntStream.range(0, image.length).filter(i -> image[i] == 2).count())
                .isCloseTo(28_000, within(400L));
        assertThat(IntStream.range(0, image.length).filter(i -> image[i] < 0.5).count())
                .isCloseTo(6_000, within(400L));
    }
}
