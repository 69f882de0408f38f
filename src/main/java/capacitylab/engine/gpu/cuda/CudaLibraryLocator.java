package capacitylab.engine.gpu.cuda;

import capacitylab.error.UserFacingException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.SystemUtils;

/// Locates NVRTC, cuBLAS and cuDNN. It searches the directory that the user specifies, or else a conda environment, a
/// PyTorch installation, a CUDA toolkit and the system's library directories.
///
/// @param environment the process's environment variables
public record CudaLibraryLocator(Map<String, String> environment) {
    /// The environment variable that names the only directories to search.
    public static final String DIRECTORY_VARIABLE = "CAPACITY_LAB_CUDA";

    private static final int MIN_CUDA_VERSION = 12;
    /// The library directories, relative to an installation's root. An asterisk matches any one directory.
    private static final List<String> LIBRARY_SUBDIRECTORIES = List.of(
            "",
            "lib",
            "lib64",
            "bin",
            "bin/x64",
            "Library/bin",
            "targets/*/lib",
            "*/lib",
            "*/bin",
            "nvidia/*/lib",
            "nvidia/*/bin",
            "lib/*/site-packages/nvidia/*/lib",
            "Lib/site-packages/torch/lib");

    /// The libraries that cuDNN's graph API loads by name, in dependency order. If one is absent, cuDNN terminates
    /// the process.
    private static final List<String> CUDNN_COMPONENTS =
            List.of("graph", "engines_precompiled", "engines_runtime_compiled", "heuristic");

    private static final String INSTALL_COMMAND =
            SystemUtils.IS_OS_WINDOWS ? "the CUDA variant of the pip command on pytorch.org" : "'pip install torch'";

    /// The files to load.
    ///
    /// @param dependencies libraries that the other three load by name
    record LibraryPaths(Path nvrtc, Path cublas, Path cudnn, List<Path> dependencies) {}

    /// Returns the paths of libraries that the driver supports. NVRTC and cuBLAS come from one installation and
    /// one CUDA version. cuDNN is distributed separately from the toolkit, so it may come from an installation
    /// later in the search order.
    ///
    /// @throws UserFacingException if the driver is too old or a library is missing
    LibraryPaths findLibraries(int driverMajorVersion) {
        if (driverMajorVersion < MIN_CUDA_VERSION) {
            throw new UserFacingException("The NVIDIA driver is for CUDA " + driverMajorVersion
                    + ", and 12 or later is needed. Update the driver");
        }
        List<List<Path>> installations =
                listSearchRoots().map(CudaLibraryLocator::listFiles).toList();
        var missing = new TreeSet<>(List.of("NVRTC", "cuBLAS", "cuDNN 9"));
        for (List<Path> files : installations) {
            List<Path> cudnnCandidates = Stream.concat(
                            files.stream(), installations.stream().flatMap(List::stream))
                    .toList();
            for (int majorVersion = driverMajorVersion; majorVersion >= MIN_CUDA_VERSION; majorVersion--) {
                Optional<Path> nvrtc =
                        findFirstMatch(files, "libnvrtc\\.so\\.%1$d|nvrtc64_%1$d0_0\\.dll", majorVersion);
                Optional<Path> cublas =
                        findFirstMatch(files, "libcublas\\.so\\.%1$d|cublas64_%1$d\\.dll", majorVersion);
                Optional<Path> cudnn = findFirstMatch(cudnnCandidates, "libcudnn\\.so\\.%1$d|cudnn64_%1$d\\.dll", 9);
                if (nvrtc.isPresent() && cublas.isPresent() && cudnn.isPresent()) {
                    Stream<Optional<Path>> dependencies = Stream.of(
                            findFirstMatch(
                                    files,
                                    "libnvrtc-builtins\\.so\\.%1$d\\.\\d+|nvrtc-builtins64_%1$d\\d+\\.dll",
                                    majorVersion),
                            findFirstMatch(files, "libcublasLt\\.so\\.%1$d|cublasLt64_%1$d\\.dll", majorVersion));
                    return new LibraryPaths(
                            nvrtc.get(),
                            cublas.get(),
                            cudnn.get(),
                            Stream.concat(dependencies.flatMap(Optional::stream), findCudnnComponents(cudnn.get()))
                                    .toList());
                }
                nvrtc.ifPresent(_ -> missing.remove("NVRTC"));
                cublas.ifPresent(_ -> missing.remove("cuBLAS"));
                cudnn.ifPresent(_ -> missing.remove("cuDNN 9"));
            }
        }
        String missingNames = missing.isEmpty() ? "NVRTC and cuBLAS of one version" : String.join(" and ", missing);
        String location = readPathVariable(DIRECTORY_VARIABLE)
                .map(directory -> " in " + directory)
                .findFirst()
                .orElse("");
        throw new UserFacingException(
                "Found no %s for CUDA %d or earlier%s. Run %s, which installs all of them, or set %s to the directory that contains them"
                        .formatted(missingNames, driverMajorVersion, location, INSTALL_COMMAND, DIRECTORY_VARIABLE));
    }

    private static Stream<Path> findCudnnComponents(Path cudnn) {
        return CUDNN_COMPONENTS.stream().map(component -> {
            Path file =
                    cudnn.resolveSibling(String.valueOf(cudnn.getFileName()).replace("cudnn", "cudnn_" + component));
            if (!Files.exists(file)) {
                throw new UserFacingException("cuDNN is incomplete: " + file + " is missing. Reinstall cuDNN");
            }
            return file;
        });
    }

    private Stream<Path> listSearchRoots() {
        if (readPathVariable(DIRECTORY_VARIABLE).findAny().isPresent()) {
            return readPathVariable(DIRECTORY_VARIABLE);
        }
        return Stream.of(
                        readPathVariable("CONDA_PREFIX"),
                        readPathVariable("VIRTUAL_ENV"),
                        findTorchSitePackages(),
                        readPathVariable("CUDA_HOME"),
                        readPathVariable("CUDA_PATH"),
                        Stream.of(
                                        "/usr/local/cuda",
                                        "/opt/cuda",
                                        "/usr/lib/x86_64-linux-gnu",
                                        "/usr/lib/aarch64-linux-gnu",
                                        "/usr/lib64")
                                .map(Path::of),
                        readPathVariable(SystemUtils.IS_OS_WINDOWS ? "PATH" : "LD_LIBRARY_PATH"))
                .flatMap(paths -> paths);
    }

    /// Returns the paths in the environment variable `name`. Case is ignored, as on Windows, which usually spells
    /// `PATH` as `Path`.
    private Stream<Path> readPathVariable(String name) {
        return environment.entrySet().stream()
                .filter(entry -> entry.getKey().equalsIgnoreCase(name))
                .flatMap(entry -> Stream.of(entry.getValue().split(File.pathSeparator)))
                .filter(path -> !path.isBlank())
                .map(Path::of);
    }

    /// Returns the directory in which Python finds PyTorch, without importing it, which would take seconds. The
    /// script removes the working directory from `sys.path` because the `-P` option needs Python 3.11.
    private static Stream<Path> findTorchSitePackages() {
        String script = "import sys; sys.path.pop(0); import importlib.util as u; print(u.find_spec('torch').origin)";
        try {
            Process python = new ProcessBuilder(SystemUtils.IS_OS_WINDOWS ? "python" : "python3", "-c", script)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (BufferedReader out = python.inputReader()) {
                return out
                        .lines()
                        .map(line -> Path.of(line).resolveSibling("..").normalize())
                        .toList()
                        .stream();
            }
        } catch (IOException _) {
            return Stream.of();
        }
    }

    private static List<Path> listFiles(Path root) {
        return LIBRARY_SUBDIRECTORIES.stream()
                .flatMap(subdirectory -> expandPattern(root, subdirectory + "/*"))
                .toList();
    }

    private static Stream<Path> expandPattern(Path root, String pattern) {
        Stream<Path> paths = Stream.of(root);
        for (String segment : pattern.split("/", -1)) {
            paths = paths.flatMap(
                    directory -> segment.equals("*") ? listChildren(directory) : Stream.of(directory.resolve(segment)));
        }
        return paths;
    }

    private static Stream<Path> listChildren(Path directory) {
        return Stream.of(Objects.requireNonNullElse(directory.toFile().listFiles(), new File[0]))
                .map(File::toPath)
                .sorted();
    }

    private static Optional<Path> findFirstMatch(List<Path> files, String namePattern, int majorVersion) {
        Pattern compiledPattern = Pattern.compile(String.format(Locale.ROOT, namePattern, majorVersion));
        return files.stream()
                .filter(file -> compiledPattern
                        .matcher(String.valueOf(file.getFileName()))
                        .matches())
                .findFirst();
    }
}
