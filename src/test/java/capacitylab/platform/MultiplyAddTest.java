package capacitylab.platform;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import jdk.incubator.vector.FloatVector;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class MultiplyAddTest {
    /// (1 + 2⁻¹²)² is 1 + 2⁻¹¹ + 2⁻²⁴, whose last term is retained only if the product is not rounded.
    @Test
    @Tag("vectors")
    void productIsRoundedOnlyWithoutFmaSupport() {
        FloatVector factor = FloatVector.broadcast(SimdConfig.FLOAT_SPECIES, 1 + 0x1p-12f);
        assertThat(MultiplyAdd.multiplyAdd(factor, factor, factor.broadcast(-1 - 0x1p-11f))
                        .lane(0))
                .isEqualTo(MultiplyAdd.FUSED ? 0x1p-24f : 0);
    }

    /// The two exceptions are kernels whose callers read the flag.
    @Test
    void everyFmaCallerChecksFusedFlag() {
        assertThat(new ClassFileImporter()
                                .withImportOption(new ImportOption.DoNotIncludeTests())
                                .importPackages("capacitylab.engine.cpu", "capacitylab.random")
                                .stream()
                                .flatMap(type -> type.getMethodCallsFromSelf().stream())
                                .filter(call -> call.getName().equals("fma")
                                        && call.getTargetOwner().getName().endsWith("Vector"))
                                .map(call -> call.getOrigin())
                                .filter(method -> method.getFieldAccesses().stream()
                                        .noneMatch(access -> access.getName().equals("FUSED")))
                                .map(method -> method.getOwner().getSimpleName() + "." + method.getName()))
                .containsOnly("GemmMicroKernel.multiplyWideLoop", "WinogradF3x5Transforms.transformInputLoop");
    }
}
