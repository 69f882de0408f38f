package capacitylab.engine.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Checks the bindings against NVIDIA's headers with a C++ compiler. The bindings use no structs.
class NvidiaHeadersTest {
    /// `cuda.h` renames functions to their latest versions unless the first macro is defined, which also declares the
    /// earlier versions that drivers still export. cuBLAS is read as C, without the overloads that it adds for C++.
    private static final String PREAMBLE = """
            #define __CUDA_API_VERSION_INTERNAL
            #include <cuda.h>
            #include <nvrtc.h>
            #include <cuComplex.h>
            #include <cuda_bf16.h>
            #include <cudnn_graph.h>
            #include <string_view>
            #include <type_traits>
            #undef __cplusplus
            #include <cublas_v2.h>
            template <class T> constexpr bool is_type(char letter) {
                if (std::is_pointer_v<T>) return sizeof(T) == 8 && (letter == 'h' || letter == 'p');
                return (std::is_integral_v<T> || std::is_enum_v<T>)
                    && (sizeof(T) == 4 ? letter == 'i' : sizeof(T) == 8 && letter == 'l');
            }
            template <class R, class... A> constexpr bool matches(R (*)(A...), std::string_view letters) {
                std::size_t index = 0;
                return is_type<R>('i') && letters.size() == sizeof...(A) && (is_type<A>(letters[index++]) && ...);
            }
            """;

    @Test
    void compilerRejectsOnlyDeliberatelyWrongBindings(@TempDir Path directory) throws IOException {
        String headerDirectory = System.getenv("CAPACITY_LAB_TEST_CUDA_HEADERS");
        Fixtures.assumeToolAvailable(
                headerDirectory != null, "No NVIDIA headers: set CAPACITY_LAB_TEST_CUDA_HEADERS to their directory");
        Stream<String> functions = Stream.of(CudaFunction.values())
                .map(function -> "matches(&%s, \"%s\")".formatted(function, function.parameterTypes));
        Stream<String> constants = Stream.of(CudaConstant.values()).map(constant -> constant + " == " + constant.value);
        String[] expectedFailures = {"matches(&cuMemAlloc_v2, \"pi\")", "matches(&cuInit, \"ii\")", "CUBLAS_OP_T == 2"};
        String assertions = Stream.of(functions, constants, Stream.of(expectedFailures))
                .flatMap(conditions -> conditions)
                .map(condition -> "static_assert(%1$s, R\"[(%1$s)[\");%n".formatted(condition))
                .collect(Collectors.joining());
        Path source = Files.writeString(directory.resolve("bindings.cpp"), PREAMBLE + assertions);

        Process compiler = new ProcessBuilder(
                        "g++",
                        "-std=c++20",
                        "-fsyntax-only",
                        "-w",
                        "-fno-diagnostics-show-caret",
                        "-I",
                        headerDirectory,
                        source.toString())
                .redirectErrorStream(true)
                .start();

        assertThat(compiler.inputReader()
                        .lines()
                        .filter(line -> line.contains("error"))
                        .map(line -> line.replaceFirst(".*static assertion failed: ", "")))
                .containsExactly(expectedFailures);
    }
}
