package capacitylab.data.synthetic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.api.Test;

class ConvexSolidTest {
    private static final Vector3 NEGATIVE_Z = new Vector3(0, 0, -1);
    private static final Vector3 POSITIVE_Y = new Vector3(0, 1, 0);

    @Test
    void rayIntersectionMatchesAnalyticDistance() {
        assertThat(ConvexSolid.SPHERE.intersectRay(new Vector3(0.6, 0, 5), NEGATIVE_Z))
                .isCloseTo(4.2, within(1e-12));
        assertThat(ConvexSolid.CONE.intersectRay(new Vector3(0, 0, 5), NEGATIVE_Z))
                .isCloseTo(4.5, within(1e-12));
        assertThat(ConvexSolid.BOX.intersectRay(new Vector3(0.9, 0.9, 5), NEGATIVE_Z))
                .isCloseTo(4, within(1e-12));
        assertThat(ConvexSolid.DOME.intersectRay(new Vector3(0.5, -5, 0), POSITIVE_Y))
                .isCloseTo(5, within(1e-12));
        assertThat(ConvexSolid.CONE.intersectRay(new Vector3(0.5, -5, 0), POSITIVE_Y))
                .isCloseTo(4, within(1e-12));
    }

    @Test
    void rayMissesTruncatedRegions() {
        assertThat(ConvexSolid.DOME.intersectRay(new Vector3(0, -0.5, 5), NEGATIVE_Z))
                .isInfinite();
        assertThat(ConvexSolid.CONE.intersectRay(new Vector3(0, 2, 5), NEGATIVE_Z))
                .isInfinite();
        assertThat(ConvexSolid.WEDGE.intersectRay(new Vector3(0.6, 0, 5), NEGATIVE_Z))
                .isInfinite();
    }
}
