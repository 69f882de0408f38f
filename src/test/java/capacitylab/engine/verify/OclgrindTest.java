package capacitylab.engine.verify;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.engine.Precision;
import capacitylab.engine.gpu.Divisor;
import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.gpu.GpuKernels;
import capacitylab.engine.gpu.KernelLauncher;
import capacitylab.engine.gpu.opencl.OpenClDevice;
import capacitylab.engine.plan.Kernels;
import capacitylab.network.Activation;
import capacitylab.network.FeatureMapShape;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// Runs the kernels under Oclgrind, an OpenCL interpreter that reports data races, invalid memory accesses and API
/// misuse.
@Tag("slow")
class OclgrindTest {
    /// The cases of `gather_images` at size 32 that this excludes reach no code that its other cases do not.
    private static final Pattern LARGE_CASE_PATTERN =
            Pattern.compile("filters|depthwise|32×32|pixels images at 32|augmentation shift,");

    /// Runs inside Oclgrind, and prints the number of kernels that it ran if their results are within tolerance.
    public static void main(String[] arguments) {
        Precision precision = Precision.parse(arguments[0]);
        int excessFilterCount = Integer.parseInt(arguments[1]);
        var kernelNames = new TreeSet<String>();
        GpuDevice device =
                recordKernelNames(GpuDevice.class, OpenClDevice.findDevices().getFirst(), kernelNames);
        runLibraryKernels(device, precision, 5 + excessFilterCount);
        if (excessFilterCount > 0) {
            return;
        }
        // These replace the standard cases that take too long to interpret.
        Stream<List<KernelParityCase>> smallCases = Stream.of(
                KernelParityCase.createActivationCases(2, new FeatureMapShape(13, 13, 2), Activation.SIGMOID, 0.1),
                KernelParityCase.createConvolutionCases(3, 4, 5, 0, 3, 2),
                KernelParityCase.createConvolutionCases(2, 5, 3, 17, 3, 1),
                KernelParityCase.createConvolutionCases(2, 4, 17, 9, 2, 2),
                KernelParityCase.createConvolutionCases(2, 6, 9, 2, 3, 2),
                KernelParityCase.createConvolutionCases(3, 1, 300, 3, 1, 1),
                KernelParityCase.createConvolutionCases(1, 17, 1, 2, 1, 1));
        Stream<KernelParityCase> otherCases = KernelParityCase.createAllCases().stream()
                .filter(parityCase ->
                        !LARGE_CASE_PATTERN.matcher(parityCase.toString()).find());
        try (Kernels candidate = new GpuKernels(device, precision)) {
            double error = Stream.concat(smallCases.flatMap(List::stream), otherCases)
                    .mapToDouble(parityCase -> parityCase.measureError(candidate, new ReferenceKernels()))
                    .max()
                    .orElseThrow();
            System.out.println(
                    error < ParityTolerance.of(precision).maxKernelError()
                            ? kernelNames.size() + " kernels agree"
                            : "differs by " + error);
        }
    }

    /// Wraps a device or a queue, so that the name of each kernel that is prepared on it is added to `kernelNames`.
    private static <T> T recordKernelNames(Class<T> type, T target, Set<String> kernelNames) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (_, method, arguments) -> {
                    if (method.getName().equals("prepareKernel")) {
                        kernelNames.add((String) arguments[0]);
                    }
                    Object result = method.invoke(target, arguments);
                    return result instanceof GpuCommandQueue queue
                            ? recordKernelNames(GpuCommandQueue.class, queue, kernelNames)
                            : result;
                }));
    }

    /// Runs the kernels that only the `cuda` engine launches. The buffers are sized for five 3×3×3 filters, with
    /// patches of 32 values.
    private static void runLibraryKernels(GpuDevice device, Precision precision, int filterCount) {
        long valueBytes = precision == Precision.BF16 ? Short.BYTES : Float.BYTES;
        try (GpuCommandQueue queue = device.openQueue(precision)) {
            var launcher = new KernelLauncher(queue);
            GpuCommandQueue.Pointer table = queue.allocateBuffer(6L * Integer.BYTES);
            queue.writeBuffer(
                    table, 0, Arena.global().allocateFrom(ValueLayout.JAVA_INT, 0, 0, 0, 27, 32, filterCount));
            List<Object> buffers =
                    List.of(queue.allocateBuffer(4L * 27 * 5), queue.allocateBuffer(valueBytes * 32 * 5));
            // Two images of 5×5×3, at stride 2 with a padding of 1.
            List<Object> patchArguments = List.of(
                    List.of(2, new Divisor(5), new Divisor(3), new Divisor(3), 3, new Divisor(2), 1),
                    List.of(new Divisor(9), new Divisor(32), queue.allocateBuffer(valueBytes * 150), 0),
                    queue.allocateBuffer(valueBytes * 18 * 32));
            queue.createProgram(List.of(
                            launcher.prepareGroups("stage_filters", 1, table, 1, true, buffers),
                            launcher.prepareGroups("stage_filters", 1, table, 1, false, buffers),
                            launcher.prepareThreads("unfold_patches", 18 * 32 / 4, patchArguments),
                            launcher.prepareThreads("fold_patches", 150, patchArguments, true)))
                    .run();
        }
    }

    /// Runs [#main] in a subprocess and returns its output. Oclgrind is the only OpenCL driver there, since JOCL
    /// would bypass the library that Oclgrind's launcher preloads.
    private Stream<String> runUnderOclgrind(String precision, int maxGroupSize, int excessFilterCount)
            throws IOException {
        Path driver = Path.of("/usr/lib/oclgrind/liboclgrind-rt-icd.so");
        Fixtures.assumeToolAvailable(Files.exists(driver), "No Oclgrind");
        var builder = new ProcessBuilder(
                SystemUtils.JAVA_HOME + "/bin/java",
                "@src/main/config/jvm.options",
                // Little of the time is spent in Java, so the optimising compiler costs more than it saves.
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                getClass().getName(),
                precision,
                String.valueOf(excessFilterCount));
        builder.environment()
                .putAll(Map.of(
                        "OCL_ICD_VENDORS", driver.toString(), "OCLGRIND_MAX_WGSIZE", String.valueOf(maxGroupSize)));
        // Optimisation and inlining emit instructions that the interpreter does not support, and could remove
        // a faulty access.
        builder.environment().put("OCLGRIND_BUILD_OPTIONS", "-cl-opt-disable -Dalways_inline=noinline");
        Stream.of("DATA_RACES", "UNIFORM_WRITES", "CHECK_API")
                .forEach(option -> builder.environment().put("OCLGRIND_" + option, "1"));
        return builder.redirectErrorStream(true)
                .start()
                .inputReader()
                .lines()
                .filter(line -> !line.startsWith("WARNING: Using incubator"));
    }

    @Test
    void findsNoRaceOrInvalidAccessInBf16With64Threads() throws IOException {
        assertThat(runUnderOclgrind("bf16", 64, 0).limit(40)).containsExactly("38 kernels agree");
    }

    @Test
    void findsNoRaceOrInvalidAccessInFloat32With4Threads() throws IOException {
        assertThat(runUnderOclgrind("float32", 4, 0).limit(40)).containsExactly("38 kernels agree");
    }

    @Test
    void detectsDeliberateOutOfBoundsWrite() throws IOException {
        assertThat(runUnderOclgrind("float32", 64, 1)).anyMatch(line -> line.contains("Invalid write"));
    }
}
