package capacitylab.engine.select;

import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.platform.AppDirectories;
import capacitylab.platform.JvmCommandBuilder;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;

/// Tests a GPU runtime in a subprocess before `auto` loads it into this process, since a faulty driver or library can
/// crash or hang its caller.
final class DriverProbe {
    private static final Map<List<Object>, Optional<String>> CACHED_FAILURES = new ConcurrentHashMap<>();

    private DriverProbe() {}

    /// Loads and tests one runtime as `auto` does, and exits with status 0 whether or not it finds a usable GPU.
    ///
    /// @param arguments the home directory, the runtime, and the precisions
    public static void main(String[] arguments) {
        Set<Precision> precisions =
                Stream.of(arguments).skip(2).map(Precision::parse).collect(Collectors.toSet());
        new BackendSelector(new AppDirectories(Path.of(arguments[0])))
                .exerciseRuntime(EngineType.parse(arguments[1]), precisions);
        System.exit(0);
    }

    /// Returns whether `runtime` may be loaded, which is false if this machine has no device for it.
    ///
    /// @throws UserFacingException if the subprocess crashed or timed out
    static boolean isSafeToLoad(AppDirectories appDirectories, EngineType runtime, Set<Precision> precisions) {
        if (!mayHaveGpu(runtime)) {
            return false;
        }
        List<String> arguments = Stream.concat(
                        Stream.of(appDirectories.root().toString(), runtime.getKeyword()),
                        precisions.stream().map(Precision::getKeyword))
                .toList();
        List<String> command = JvmCommandBuilder.buildCommand(
                DriverProbe.class.getName(), List.of("-XX:+SuppressFatalErrorMessage"), arguments);
        CACHED_FAILURES
                .computeIfAbsent(
                        List.of(appDirectories, runtime, precisions),
                        _ -> ProbeResult.runProcess(new ProcessBuilder(command), ProbeResult.DRIVER_TIMEOUT, Set.of(0))
                                .failure())
                .ifPresent(failure -> {
                    throw new UserFacingException("its driver or a library " + failure + ". Run 'capacity-lab doctor'");
                });
        return true;
    }

    /// Returns false if no GPU can be present. On Linux a GPU needs a device file: NVIDIA's, a kernel render node,
    /// AMD's, WSL's or Arm's.
    private static boolean mayHaveGpu(EngineType runtime) {
        if (SystemUtils.IS_OS_LINUX) {
            String pattern = runtime == EngineType.CUDA ? "nvidia.*|nvhost.*|dxg" : "nvidia.*|dri|kfd|dxg|mali.*";
            return Stream.ofNullable(new File("/dev").list())
                    .flatMap(Stream::of)
                    .anyMatch(name -> name.matches(pattern));
        }
        return runtime != EngineType.CUDA
                || (SystemUtils.IS_OS_WINDOWS && new File(System.getenv("SystemRoot"), "System32/nvcuda.dll").exists());
    }
}
