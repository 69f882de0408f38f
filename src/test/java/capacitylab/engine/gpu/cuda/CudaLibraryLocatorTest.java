package capacitylab.engine.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CudaLibraryLocatorTest {
    @TempDir
    Path rootDirectory;

    private void createFiles(String... files) throws IOException {
        for (String file : files) {
            Files.createDirectories(rootDirectory.resolve(file).getParent());
            Files.createFile(rootDirectory.resolve(file));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Conda_Prefix, lib/libnvrtc.so.12, lib/libcublas.so.12, lib/libcudnn.so.9",
        "VIRTUAL_ENV, lib/python3.12/site-packages/nvidia/cu13/lib/libnvrtc.so.13, lib/python3.12/site-packages/nvidia/cu13/lib/libcublas.so.13, lib/python3.12/site-packages/nvidia/cudnn/lib/libcudnn.so.9",
        "VIRTUAL_ENV, Lib/site-packages/torch/lib/nvrtc64_120_0.dll, Lib/site-packages/torch/lib/cublas64_12.dll, Lib/site-packages/torch/lib/cudnn64_9.dll",
        "CAPACITY_LAB_CUDA, cuda_nvrtc/lib/libnvrtc.so.12, cublas/lib/libcublas.so.12, cudnn/lib/libcudnn.so.9",
        "CAPACITY_LAB_CUDA, lib64/libnvrtc.so.13, lib64/libcublas.so.13, libcudnn.so.9"
    })
    void findsLibrariesInEachInstallationLayout(String variable, String nvrtc, String cublas, String cudnn)
            throws IOException {
        createFiles(nvrtc, cublas, cudnn);
        List<String> cudnnComponents = Stream.of(
                        "graph", "engines_precompiled", "engines_runtime_compiled", "heuristic")
                .map(component -> cudnn.replaceFirst("cudnn(?=[^/]*$)", "cudnn_" + component))
                .toList();
        createFiles(cudnnComponents.toArray(String[]::new));
        CudaLibraryLocator.LibraryPaths paths =
                new CudaLibraryLocator(Map.of(variable, rootDirectory.toString())).findLibraries(13);
        assertThat(List.of(paths.nvrtc(), paths.cublas(), paths.cudnn()))
                .containsExactly(
                        rootDirectory.resolve(nvrtc), rootDirectory.resolve(cublas), rootDirectory.resolve(cudnn));
        assertThat(paths.dependencies())
                .containsExactlyElementsOf(
                        cudnnComponents.stream().map(rootDirectory::resolve).toList());
    }

    @Test
    void errorNamesMissingOrIncompatibleLibrary() throws IOException {
        var locator = new CudaLibraryLocator(Map.of(CudaLibraryLocator.DIRECTORY_VARIABLE, rootDirectory.toString()));
        createFiles("libnvrtc.so.13", "libcublas.so.13", "libcudnn.so.8");
        assertThatThrownBy(() -> locator.findLibraries(13))
                .hasMessageStartingWith("Found no cuDNN 9 for")
                .hasMessageContaining("pip install torch");
        createFiles("libcudnn.so.9");
        assertThatThrownBy(() -> locator.findLibraries(13))
                .hasMessageContainingAll("incomplete", "libcudnn_graph.so.9");
        assertThatThrownBy(() -> locator.findLibraries(12))
                .hasMessageStartingWith("Found no NVRTC and cuBLAS for CUDA 12");
        assertThatThrownBy(() -> locator.findLibraries(11)).hasMessageContaining("Update the driver");
    }
}
