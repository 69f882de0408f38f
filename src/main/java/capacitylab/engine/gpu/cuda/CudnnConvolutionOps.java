package capacitylab.engine.gpu.cuda;

import static capacitylab.engine.gpu.cuda.CheckedNativeLibrary.OUT;

import capacitylab.engine.Precision;
import capacitylab.engine.gpu.cuda.ConvolutionProblem.Algorithm;
import capacitylab.engine.gpu.cuda.ConvolutionProblem.Operands;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Computes convolutions through cuDNN's graph API. An algorithm is an engine with values for its knobs, and has a
/// name such as `cuDNN 23 2=1 13=0`. Only engines that are deterministic and preserve the precision are listed.
final class CudnnConvolutionOps {
    private static final Pattern NAME_PATTERN = Pattern.compile("cuDNN (\\d{1,9})((?: \\d{1,9}=-?\\d{1,9})*)");
    private static final Pattern KNOB_PATTERN = Pattern.compile("(\\d+)=(-?\\d+)");
    private static final int MAX_CONFIGURATIONS = 128;
    private static final int MAX_KNOBS = 44;
    private static final long MAX_WORKSPACE_BYTES = 256 << 20;

    private final CheckedNativeLibrary api;
    private final Precision precision;
    private final long handle;
    private final List<Integer> excludedNotes;

    CudnnConvolutionOps(CudaStream stream) {
        api = stream.gpu.cudnn;
        precision = stream.precision;
        handle = stream.resources.registerHandle(
                api, api.callForResult(CudaFunction.cudnnCreate, OUT), CudaFunction.cudnnDestroy);
        api.callFunction(CudaFunction.cudnnSetStream, handle, stream.handle);
        var excluded = new ArrayList<>(List.of(
                CudaConstant.CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC,
                CudaConstant.CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS,
                CudaConstant.CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION,
                CudaConstant.CUDNN_NUMERICAL_NOTE_FFT,
                CudaConstant.CUDNN_NUMERICAL_NOTE_WINOGRAD_TILE_6x6,
                CudaConstant.CUDNN_NUMERICAL_NOTE_WINOGRAD_TILE_13x13));
        if (precision == Precision.FLOAT32) {
            excluded.add(CudaConstant.CUDNN_NUMERICAL_NOTE_TENSOR_CORE);
        }
        excludedNotes = excluded.stream().map(note -> note.value).toList();
    }

    /// Returns algorithms in the order of cuDNN's heuristics. Each is built lazily.
    Stream<Algorithm> listAlgorithms(ConvolutionProblem problem, ResourceScope scope) {
        return describeGraph(problem, scope)
                .flatMap(graph -> createDescriptor(CudaConstant.CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR, scope)
                        .setDescriptors(CudaConstant.CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, graph)
                        .setEnum(
                                CudaConstant.CUDNN_ATTR_ENGINEHEUR_MODE,
                                CudaConstant.CUDNN_TYPE_HEUR_MODE,
                                CudaConstant.CUDNN_HEUR_MODE_A.value)
                        .tryFinalise())
                .map(heuristic -> heuristic.getDescriptors(
                        CudaConstant.CUDNN_ATTR_ENGINEHEUR_RESULTS,
                        CudaConstant.CUDNN_BACKEND_ENGINECFG_DESCRIPTOR,
                        MAX_CONFIGURATIONS))
                .orElse(List.of())
                .stream()
                .flatMap(configuration -> createAlgorithm(configuration, scope).stream());
    }

    /// Returns the algorithm `name`, or empty if it is not a cuDNN algorithm that supports `problem`.
    Optional<Algorithm> findAlgorithm(ConvolutionProblem problem, String name, ResourceScope scope) {
        Matcher nameMatcher = NAME_PATTERN.matcher(name);
        if (!nameMatcher.matches()) {
            return Optional.empty();
        }
        CudnnDescriptor[] knobs = KNOB_PATTERN
                .matcher(nameMatcher.group(2))
                .results()
                .map(knob -> createDescriptor(CudaConstant.CUDNN_BACKEND_KNOB_CHOICE_DESCRIPTOR, scope)
                        .setEnum(
                                CudaConstant.CUDNN_ATTR_KNOB_CHOICE_KNOB_TYPE,
                                CudaConstant.CUDNN_TYPE_KNOB_TYPE,
                                Integer.parseInt(knob.group(1)))
                        .setLongs(CudaConstant.CUDNN_ATTR_KNOB_CHOICE_KNOB_VALUE, Long.parseLong(knob.group(2)))
                        .finaliseDescriptor())
                .toArray(CudnnDescriptor[]::new);
        return describeGraph(problem, scope)
                .flatMap(graph -> createDescriptor(CudaConstant.CUDNN_BACKEND_ENGINE_DESCRIPTOR, scope)
                        .setDescriptors(CudaConstant.CUDNN_ATTR_ENGINE_OPERATION_GRAPH, graph)
                        .setLongs(CudaConstant.CUDNN_ATTR_ENGINE_GLOBAL_INDEX, Long.parseLong(nameMatcher.group(1)))
                        .tryFinalise())
                .flatMap(engine -> {
                    CudnnDescriptor configuration = createDescriptor(
                                    CudaConstant.CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, scope)
                            .setDescriptors(CudaConstant.CUDNN_ATTR_ENGINECFG_ENGINE, engine);
                    if (knobs.length > 0) {
                        configuration.setDescriptors(CudaConstant.CUDNN_ATTR_ENGINECFG_KNOB_CHOICES, knobs);
                    }
                    return configuration.tryFinalise();
                })
                .flatMap(configuration -> createAlgorithm(configuration, scope));
    }

    private Optional<CudnnDescriptor> describeGraph(ConvolutionProblem problem, ResourceScope scope) {
        CudnnDescriptor operation = new CudnnOperation(api, precision, scope).createDescriptor(problem);
        return createDescriptor(CudaConstant.CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR, scope)
                .setDescriptors(CudaConstant.CUDNN_ATTR_OPERATIONGRAPH_OPS, operation)
                .setWords(CudaConstant.CUDNN_ATTR_OPERATIONGRAPH_HANDLE, CudaConstant.CUDNN_TYPE_HANDLE, handle)
                .tryFinalise();
    }

    private Optional<Algorithm> createAlgorithm(CudnnDescriptor configuration, ResourceScope scope) {
        CudnnDescriptor engine = configuration
                .getDescriptors(
                        CudaConstant.CUDNN_ATTR_ENGINECFG_ENGINE, CudaConstant.CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1)
                .getFirst();
        if (!isAcceptable(engine)) {
            return Optional.empty();
        }
        return createDescriptor(CudaConstant.CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR, scope)
                .setWords(CudaConstant.CUDNN_ATTR_EXECUTION_PLAN_HANDLE, CudaConstant.CUDNN_TYPE_HANDLE, handle)
                .setDescriptors(CudaConstant.CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, configuration)
                .tryFinalise()
                .<Algorithm>map(plan -> new ExecutionPlan(engine, configuration, plan))
                .filter(plan -> plan.getWorkspaceBytes() <= MAX_WORKSPACE_BYTES);
    }

    /// Returns whether `engine` has no excluded numerical note and is precompiled. Run-time compilation would take
    /// seconds for each candidate.
    private boolean isAcceptable(CudnnDescriptor engine) {
        return Collections.disjoint(
                        excludedNotes,
                        engine.getEnums(
                                CudaConstant.CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CudaConstant.CUDNN_TYPE_NUMERICAL_NOTE))
                && !engine.getEnums(CudaConstant.CUDNN_ATTR_ENGINE_BEHAVIOR_NOTE, CudaConstant.CUDNN_TYPE_BEHAVIOR_NOTE)
                        .contains(CudaConstant.CUDNN_BEHAVIOR_NOTE_RUNTIME_COMPILATION.value);
    }

    private CudnnDescriptor createDescriptor(CudaConstant type, ResourceScope scope) {
        return CudnnDescriptor.createDescriptor(api, type, scope);
    }

    private final class ExecutionPlan implements Algorithm {
        private final CudnnDescriptor engine;
        private final CudnnDescriptor configuration;
        private final CudnnDescriptor plan;

        ExecutionPlan(CudnnDescriptor engine, CudnnDescriptor configuration, CudnnDescriptor plan) {
            this.engine = engine;
            this.configuration = configuration;
            this.plan = plan;
        }

        @Override
        public String getName() {
            return configuration
                    .getDescriptors(
                            CudaConstant.CUDNN_ATTR_ENGINECFG_KNOB_CHOICES,
                            CudaConstant.CUDNN_BACKEND_KNOB_CHOICE_DESCRIPTOR,
                            MAX_KNOBS)
                    .stream()
                    .map(knob -> " "
                            + knob.getEnum(
                                    CudaConstant.CUDNN_ATTR_KNOB_CHOICE_KNOB_TYPE, CudaConstant.CUDNN_TYPE_KNOB_TYPE)
                            + "=" + knob.getLong(CudaConstant.CUDNN_ATTR_KNOB_CHOICE_KNOB_VALUE))
                    .collect(Collectors.joining(
                            "", "cuDNN " + engine.getLong(CudaConstant.CUDNN_ATTR_ENGINE_GLOBAL_INDEX), ""));
        }

        @Override
        public long getWorkspaceBytes() {
            return plan.getLong(CudaConstant.CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE);
        }

        @Override
        public Runnable bindOperands(Operands operands, ResourceScope scope) {
            long variantPack = new CudnnOperation(api, precision, scope)
                    .createDescriptor(operands)
                    .handle();
            return () -> api.callFunction(CudaFunction.cudnnBackendExecute, handle, plan.handle(), variantPack);
        }
    }
}
