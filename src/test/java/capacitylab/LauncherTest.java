package capacitylab;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(OS.LINUX)
class LauncherTest {
    @TempDir
    Path jdkDirectory;

    /// Starts `command` with JDK 17 as the default JDK and without a display.
    private Process startProcess(String... command) throws IOException {
        Path oldJdk = createFakeJdk("old", "17.0.2");
        var builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().remove("DISPLAY");
        builder.environment().put("JAVA_HOME", oldJdk.toString());
        return builder.start();
    }

    private Path createFakeJdk(String name, String version) throws IOException {
        Path javac = Files.createFile(
                Files.createDirectories(jdkDirectory.resolve(name + "/bin")).resolve("javac"));
        assertThat(javac.toFile().setExecutable(true)).isTrue();
        Files.writeString(jdkDirectory.resolve(name + "/release"), "JAVA_VERSION=\"" + version + "\"\n");
        return jdkDirectory.resolve(name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"./capacity-lab", "./mvnw"})
    void missingJdk25PrintsInstallationHint(String script) throws Exception {
        Process process = startProcess(script, "--version");
        assertThat(process.inputReader().lines()).singleElement().asString().contains("needs JDK 25", "install");
        assertThat(process.waitFor()).isEqualTo(1);
    }

    @Test
    void jdkOnPathIsUsedWithoutJavaHome() throws Exception {
        Path expected = createFakeJdk("jdk 25", "25.0.3");
        String script = "unset JAVA_HOME; PATH=$0/bin:$PATH; . .mvn/require-jdk.sh; echo \"$JAVA_HOME\"";
        Process process = startProcess("sh", "-euf", "-c", script, expected.toString());
        assertThat(process.inputReader().lines()).containsExactly(expected.toString());
    }

    @Test
    void signalChainingLibraryIsPreloadedFromPathWithSpace() throws Exception {
        Path javaHome =
                Files.createSymbolicLink(jdkDirectory.resolve("my jdk"), Path.of(System.getProperty("java.home")));
        Process process = startProcess(
                "sh",
                "-euc",
                "unset LD_PRELOAD; java_home=$0; . src/main/config/preload.sh; cat /proc/self/maps",
                javaHome.toString());
        assertThat(process.inputReader().readAllAsString())
                .contains("/lib/libjsig.so")
                .doesNotContain("ERROR");
    }

    @Test
    void missingDisplaySuggestsRunCommand() throws Exception {
        Process process = startProcess("./capacity-lab");
        assertThat(process.inputReader().lines()).singleElement().asString().contains("no display", "run classroom");
        assertThat(process.waitFor()).isEqualTo(1);
    }
}
