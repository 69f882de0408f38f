package capacitylab.platform;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/// The SIMD vector width that all kernels use.
public final class SimdConfig {
    /// The CPU's widest species, up to 512 bits. Tests set the system property to select other CPUs' widths.
    public static final VectorSpecies<Float> FLOAT_SPECIES = VectorShape.forBitSize(Integer.getInteger(
                    "capacitylab.vectorBits", Math.min(512, FloatVector.SPECIES_PREFERRED.vectorBitSize())))
            .withLanes(float.class);

    private SimdConfig() {}
}
