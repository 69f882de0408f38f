package capacitylab.engine.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.engine.Precision;
import capacitylab.engine.gpu.KernelSource;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("slow")
class NvrtcCompilerTest {
    /// Precisions and architectures are not crossed, since the source is the same for every architecture that
    /// supports a precision.
    @ParameterizedTest
    @CsvSource({"75, FLOAT32", "90, BF16", "120, FLOAT32"})
    void everyKernelCompilesToMachineCode(int architecture, Precision precision) {
        MemorySegment cubin = new NvrtcCompiler(RealNvrtc.loadLibrary())
                .compileToCubin(KernelSource.buildSource(KernelSource.MAX_GROUP_DIMENSION, precision), architecture);
        String bytes = new String(cubin.toArray(ValueLayout.JAVA_BYTE), StandardCharsets.ISO_8859_1);
        assertThat(bytes.startsWith("ELF", 1)).isTrue();
        assertThat(RealNvrtc.getKernelSignatures().keySet())
                .hasSize(38)
                .allMatch(kernel -> bytes.contains(".text." + kernel));
    }

    @Test
    void activationWithoutKernelFunctionsDoesNotCompile() {
        String source = KernelSource.buildSource(KernelSource.MAX_GROUP_DIMENSION, Precision.FLOAT32)
                .replace("#define FOR_EACH_ACTIVATION(CASE)", "#define FOR_EACH_ACTIVATION(CASE) CASE(99, missing)");
        var nvrtc = new NvrtcCompiler(RealNvrtc.loadLibrary());
        assertThatThrownBy(() -> nvrtc.compileToCubin(source, 90))
                .hasMessageContainingAll("apply_missing", "backpropagate_missing");
    }

    @Test
    void unsupportedArchitectureErrorSuggestsRemedy() {
        var nvrtc = new NvrtcCompiler(RealNvrtc.loadLibrary());
        assertThatThrownBy(() -> nvrtc.compileToCubin("", 20))
                .hasMessageContainingAll("sm_20", "install a CUDA version");
    }
}
