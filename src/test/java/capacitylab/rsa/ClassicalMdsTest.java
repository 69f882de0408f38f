package capacitylab.rsa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ClassicalMdsTest {
    @Test
    void mdsRecoversPlanarDistances() {
        double[] coordinates = new Random(1).doubles(40).toArray();
        Rdm rdm = Rdm.createFromCells(
                "plane",
                20,
                (a, b) -> Math.hypot(3 * (coordinates[a] - coordinates[b]), coordinates[20 + a] - coordinates[20 + b]),
                List.of());
        List<ClassicalMds.EmbeddingPoint> points = ClassicalMds.computeEmbedding(rdm);
        assertThat(Rdm.createFromCells(
                                "embedded",
                                20,
                                (a, b) -> Math.hypot(
                                        points.get(a).x() - points.get(b).x(),
                                        points.get(a).y() - points.get(b).y()),
                                List.of())
                        .copyValues())
                .containsExactly(rdm.copyValues(), within(1e-10));
    }
}
