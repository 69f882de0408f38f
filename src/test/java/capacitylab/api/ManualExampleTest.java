package capacitylab.api;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Runs the example in `docs/api.md` with that page's command, against the jar that the launcher last built.
@Tag("slow")
class ManualExampleTest {
    @TempDir
    Path directory;

    @Test
    void exampleRunsAgainstBuiltJar() throws Exception {
        Fixtures.assumeToolAvailable(
                Files.exists(Path.of("target/app/capacity-lab.jar")), "Run ./capacity-lab --version to build the jar");
        String page = Files.readString(Path.of("docs/api.md"));
        Path source = Files.writeString(
                directory.resolve("Sweep.java"), StringUtils.substringBetween(page, "```java", "```"));
        Map<String, String> substitutions = Map.of(
                "java", Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "Sweep.java", source.toString(),
                "results", directory.resolve("results").toString());
        String commandLine = page.lines()
                .filter(line -> line.startsWith("java @src"))
                .findFirst()
                .orElseThrow();
        var builder = new ProcessBuilder(Stream.of(commandLine.split(" "))
                        .map(argument -> substitutions.getOrDefault(argument, argument))
                        .toList())
                .redirectErrorStream(true);
        builder.environment().put("CAPACITY_LAB_HOME", directory.resolve("home").toString());
        // These give the process one processor and the tests' compiler settings. The quotes allow spaces in paths.
        String inheritedOptions = System.getProperty("capacitylab.inheritedJvmOptions", "-XX:ActiveProcessorCount=1");
        builder.environment().put("JDK_JAVA_OPTIONS", "'" + inheritedOptions.replace(" -", "' '-") + "'");

        Process process = builder.start();
        String output = String.join("\n", process.inputReader().lines().toList());

        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output).containsPattern("sigma 0.0: test accuracy 0.\\d{3}\nsigma 0.5: test accuracy 0.\\d{3}");
        assertThat(directory.resolve("results/figure.png")).isNotEmptyFile();
    }
}
