package capacitylab.cli;

import capacitylab.cli.CheckReport.Result;
import capacitylab.engine.Precision;
import capacitylab.engine.gpu.GpuDevice;
import capacitylab.engine.gpu.GpuKernels;
import capacitylab.engine.select.GpuSelfTest;
import capacitylab.engine.verify.DeterminismCheck;
import capacitylab.engine.verify.ParityTolerance;
import capacitylab.engine.verify.StepParityCheck;
import capacitylab.experiment.Experiment;
import capacitylab.network.Activation;
import capacitylab.network.Bottleneck;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Settings;
import java.util.List;
import java.util.Locale;

/// The rows of `check` that compare a GPU with the `cpu` engine, and with itself.
record ParityChecks(CheckReport report, GpuDevice gpu, List<Precision> precisions) {
    private static final int SMALL_BATCH_SIZE = 6;

    /// Below float32, max pooling selects some different inputs in every batch, which alone causes a relative
    /// error of about 0.2 in bf16.
    private static final double MAX_GRADIENT_ERROR_WITH_POOLING = 0.5;

    /// Runs every parity and determinism check.
    ///
    /// @param presets one run per network, at the batch size of the speed measurements
    void addRows(Experiment presets) {
        for (Precision precision : precisions) {
            report.addRow("each kernel and a step, " + precision.getKeyword(), () -> checkKernels(precision));
        }
        for (RunSettings run : presets.withValues(Settings.ACTIVATION, List.of(Activation.RELU, Activation.SIGMOID))
                .withValues(Settings.BOTTLENECK, List.of(Bottleneck.NONE, Bottleneck.parse("2")))
                .expandRuns()) {
            report.addRow(
                    "step, %s, %s, bottleneck %s"
                            .formatted(
                                    run.getNetwork().name(), run.getActivation().getKeyword(), run.getBottleneck()),
                    () -> checkStep(run, Precision.FLOAT32, SMALL_BATCH_SIZE));
        }
        for (Precision precision : precisions) {
            report.addRow(
                    "repeats bit for bit, " + precision.getKeyword(),
                    () -> new Result(
                            DeterminismCheck.isDeterministic(
                                    new GpuKernels(gpu, precision), new GpuKernels(gpu, precision)),
                            ""));
        }
        // Training algorithms are selected for the real batch size. Sigmoid is used because rounding can flip
        // a ReLU.
        for (RunSettings run : presets.withSetting(Settings.ACTIVATION, Activation.SIGMOID)
                .withValues(Settings.PRECISION, precisions)
                .expandRuns()) {
            report.addRow(
                    "batch %s, %s, %s"
                            .formatted(
                                    run.getBatchSize(),
                                    run.getNetwork().name(),
                                    run.getPrecision().getKeyword()),
                    () -> checkFullBatch(run));
        }
    }

    private Result checkFullBatch(RunSettings run) {
        Result step = checkStep(run, run.getPrecision(), run.getBatchSize());
        boolean isDeterministic = DeterminismCheck.isDeterministic(
                run.buildGraph(10),
                run.getBatchSize(),
                new GpuKernels(gpu, run.getPrecision()),
                new GpuKernels(gpu, run.getPrecision()));
        return new Result(
                step.passed() && isDeterministic,
                step.detail() + (isDeterministic ? ", repeats" : ", does not repeat"));
    }

    private Result checkKernels(Precision precision) {
        GpuSelfTest.MaxErrors errors = GpuSelfTest.measureErrors(gpu, precision);
        return new Result(
                errors.isWithinTolerance(ParityTolerance.of(precision)),
                String.format(
                        Locale.ROOT,
                        "%s, kernels %.0e (%s)",
                        errors.step(),
                        errors.kernelError(),
                        errors.worstKernel()));
    }

    private Result checkStep(RunSettings run, Precision precision, int batchSize) {
        ParityTolerance defaultTolerance = ParityTolerance.of(precision);
        ParityTolerance tolerance = precision == Precision.FLOAT32
                ? defaultTolerance
                : new ParityTolerance(
                        defaultTolerance.maxKernelError(),
                        defaultTolerance.maxOutputError(),
                        MAX_GRADIENT_ERROR_WITH_POOLING);
        StepParityCheck step = GpuSelfTest.compareStepWithCpu(gpu, precision, run.buildGraph(10), batchSize, tolerance);
        return new Result(step.isWithinTolerance(tolerance), step.toString());
    }
}
