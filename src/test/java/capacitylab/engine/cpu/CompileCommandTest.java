package capacitylab.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.io.file.BundledResources;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.ClassUtils;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The JVM ignores a `CompileCommand` that matches no method, so a rename would slow the kernels without any error.
class CompileCommandTest {
    /// Returns the `package.Class::method` patterns in `jvm.options`.
    static Stream<String> listMethodPatterns() {
        return Pattern.compile("(?m)^-XX:CompileCommand=\\w+,([^,\\s]+)")
                .matcher(BundledResources.readText("config/jvm.options"))
                .results()
                .map(match -> match.group(1));
    }

    @ParameterizedTest
    @MethodSource("listMethodPatterns")
    void patternMatchesAnExistingMethod(String pattern) throws IOException, URISyntaxException {
        String packageName = pattern.substring(0, pattern.lastIndexOf('.'));
        Path classRoot = Path.of(CpuKernels.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (Stream<Path> files = Files.list(classRoot.resolve(packageName.replace('.', '/')))) {
            assertThat(files.map(file -> file.getFileName().toString())
                            .filter(name -> name.endsWith(".class"))
                            .map(name -> packageName + "." + FilenameUtils.removeExtension(name))
                            .flatMap(CompileCommandTest::listMethodNames))
                    .anyMatch(name -> FilenameUtils.wildcardMatch(name, pattern));
        }
    }

    private static Stream<String> listMethodNames(String className) {
        return Stream.of(Failable.call(() -> ClassUtils.getClass(className, false))
                        .getDeclaredMethods())
                .map(method -> className + "::" + method.getName());
    }
}
