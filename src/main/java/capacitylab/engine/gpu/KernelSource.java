package capacitylab.engine.gpu;

import capacitylab.engine.Precision;
import capacitylab.io.file.BundledResources;
import capacitylab.network.Activation;
import capacitylab.network.Optimizer;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Assembles the kernel source code that both runtimes compile.
public final class KernelSource {
    private static final List<String> SOURCE_FILES = List.of(
            "common.h",
            "vectors.cl",
            "random.cl",
            "gather.cl",
            "columns.cl",
            "moments.cl",
            "activations.cl",
            "fused_activation.cl",
            "pool.cl",
            "loss.cl",
            "update.cl",
            "convolve.cl",
            "depthwise.cl",
            "filters.cl",
            "patches.cl");

    /// The maximum shared memory that a work-group needs, which is less than OpenCL 1.2 guarantees.
    public static final int MAX_SHARED_MEMORY_BYTES = 17 * 1024;

    /// The square root of the maximum number of threads in a work-group.
    public static final int MAX_GROUP_DIMENSION = 16;

    private KernelSource() {}

    /// Returns the source of all kernels, for work-groups of `groupDimension`² threads.
    public static String buildSource(int groupDimension, Precision precision) {
        String defines = "#define GROUP_DIM " + groupDimension + "\n"
                + (precision == Precision.BF16 ? "#define BF16\n" : "") + defineActivationList()
                + defineFloat("LEAKY_SLOPE", Activation.LEAKY_SLOPE)
                + defineFloat("FIRST_DECAY", Optimizer.ADAM_FIRST_DECAY)
                + defineFloat("FIRST_WEIGHT", 1 - Optimizer.ADAM_FIRST_DECAY)
                + defineFloat("SECOND_DECAY", Optimizer.ADAM_SECOND_DECAY)
                + defineFloat("SECOND_WEIGHT", 1 - Optimizer.ADAM_SECOND_DECAY);
        return SOURCE_FILES.stream()
                .map(file -> "#line 1 \"" + file + "\"\n" + BundledResources.readText("kernels/" + file))
                .collect(Collectors.joining("", defines, ""));
    }

    /// Returns the value of the kernels' `activation` parameter, in which 0 is the identity.
    static int getActivationCode(Activation activation) {
        return List.of(Activation.values()).indexOf(activation) + 1;
    }

    private static String defineFloat(String name, double value) {
        return "#define " + name + " " + (float) value + "f\n";
    }

    /// Returns the macro from which `activations.cl` generates its dispatch.
    private static String defineActivationList() {
        return Stream.of(Activation.values())
                .map(activation ->
                        " CASE(" + getActivationCode(activation) + ", " + getFunctionSuffix(activation) + ")")
                .collect(Collectors.joining("", "#define FOR_EACH_ACTIVATION(CASE)", "\n"));
    }

    /// Returns the suffix of the functions `apply_…` and `backpropagate_…` that `activations.cl` must define.
    private static String getFunctionSuffix(Activation activation) {
        return switch (activation) {
            case RELU -> "relu";
            case SIGMOID -> "sigmoid";
            case TANH -> "tanh";
            case LEAKY_RELU -> "leaky_relu";
        };
    }
}
