package capacitylab.engine.gpu.cuda;

import capacitylab.engine.AlgorithmChoices;
import capacitylab.engine.gpu.GpuCommandQueue;
import capacitylab.engine.gpu.GpuOperation;
import capacitylab.engine.gpu.MemoryRegion;
import capacitylab.engine.gpu.cuda.ConvolutionProblem.Algorithm;
import capacitylab.engine.gpu.cuda.ConvolutionProblem.Operands;
import capacitylab.error.UserFacingException;
import capacitylab.io.json.JsonFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/// Selects the algorithm for each problem: the fastest of the libraries' candidates, as recorded in the
/// [AlgorithmCache].
final class AlgorithmSelector {
    private static final int MAX_CANDIDATES = 16;

    /// Smaller problems are too short to benefit from autotuning, and use the first candidate.
    private static final long MIN_TIMED_MULTIPLICATIONS = 10_000_000;

    private static final int MIN_TIMED_IMAGES = 8;
    private static final String NO_ALGORITHM = "none";

    private final CudaStream stream;
    private final CudnnConvolutionOps cudnn;
    private final CublasDenseOps cublas;
    private final Map<ConvolutionProblem, Optional<Algorithm>> selectedAlgorithms = new HashMap<>();
    private final Map<String, String> timedChoices = new HashMap<>();

    AlgorithmSelector(CudaStream stream) {
        this.stream = stream;
        cudnn = new CudnnConvolutionOps(stream);
        cublas = new CublasDenseOps(stream);
    }

    /// Returns the algorithm for `problem`, or empty if the libraries have no deterministic one.
    Optional<Algorithm> selectAlgorithm(ConvolutionProblem problem) {
        // Building and timing algorithms loads code, which requires the GPU's lock; see CudaStream.
        synchronized (stream.gpu) {
            return selectedAlgorithms.computeIfAbsent(
                    problem,
                    _ -> findTimedChoice(problem)
                            .flatMap(name -> findAlgorithm(problem, name))
                            .or(() -> listCandidates(problem, stream.resources).findFirst()));
        }
    }

    /// Returns the autotuned choices for the problems that this selector has handled.
    AlgorithmChoices getChoices() {
        return new AlgorithmChoices(
                JsonFiles.FORMAT_VERSION, stream.gpu.getAlgorithmCache().getDeviceDescription(), timedChoices);
    }

    private Optional<String> findTimedChoice(ConvolutionProblem problem) {
        if (problem.imageCount() < MIN_TIMED_IMAGES || problem.countMultiplications() < MIN_TIMED_MULTIPLICATIONS) {
            return Optional.empty();
        }
        String key = stream.precision.getKeyword() + " " + problem.toKey();
        Optional<String> choice = stream.gpu.getAlgorithmCache().getOrTune(key, () -> findFastestAlgorithm(problem));
        choice.ifPresent(name -> timedChoices.put(key, name));
        return choice;
    }

    private Optional<Algorithm> findAlgorithm(ConvolutionProblem problem, String name) {
        return name.equals(CublasDenseOps.ALGORITHM_NAME) && problem.isMatrixProduct()
                ? Optional.of(cublas.createAlgorithm(problem))
                : cudnn.findAlgorithm(problem, name, stream.resources);
    }

    private Stream<Algorithm> listCandidates(ConvolutionProblem problem, ResourceScope scope) {
        return Stream.concat(
                Stream.of(problem).filter(ConvolutionProblem::isMatrixProduct).map(cublas::createAlgorithm),
                Stream.of(problem).flatMap(_ -> cudnn.listAlgorithms(problem, scope)));
    }

    /// Returns the name of the fastest candidate. Timing uses temporary operands, since a run's tensors may
    /// already hold values.
    private String findFastestAlgorithm(ConvolutionProblem problem) {
        try (var scope = new ResourceScope()) {
            List<Algorithm> candidates =
                    listCandidates(problem, scope).limit(MAX_CANDIDATES).toList();
            long valueBytes = stream.getValueBytes();
            long workspaceBytes =
                    candidates.stream().mapToLong(Algorithm::getWorkspaceBytes).reduce(1, Math::max);
            var operands = new Operands(
                    stream.allocateInScope(
                            valueBytes * problem.imageCount() * problem.input().getElementCount(), scope),
                    stream.allocateInScope(valueBytes * problem.countFilterValues(), scope),
                    stream.allocateInScope(
                            valueBytes * problem.imageCount() * problem.output().getElementCount(), scope),
                    stream.allocateInScope(workspaceBytes, scope));
            List<MemoryRegion> outputs = List.of(MemoryRegion.of(new GpuCommandQueue.Pointer(operands.workspace())));
            String fastestName = NO_ALGORITHM;
            double minSeconds = Double.POSITIVE_INFINITY;
            for (Algorithm candidate : candidates) {
                double seconds = measureSeconds(new GpuOperation(
                        candidate.getName(), candidate.bindOperands(operands, scope), List.of(), outputs));
                if (seconds < minSeconds) {
                    fastestName = candidate.getName();
                    minSeconds = seconds;
                }
            }
            return fastestName;
        }
    }

    /// Returns the duration of `candidate` in seconds, or infinity if cuDNN built its plan but fails to execute
    /// it.
    private double measureSeconds(GpuOperation candidate) {
        try {
            candidate.launch().run();
        } catch (UserFacingException _) {
            return Double.POSITIVE_INFINITY;
        }
        return stream.measureSeconds(candidate);
    }
}
