package capacitylab.engine.select;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.platform.JvmCommandBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class DriverProbeTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    @Test
    void probeSucceedsWithoutGpu(@TempDir Path homeDirectory) {
        List<String> command = JvmCommandBuilder.buildCommand(
                DriverProbe.class.getName(), List.of(), List.of(homeDirectory.toString(), "cuda", "tf32"));
        assertThat(ProbeResult.runProcess(new ProcessBuilder(command), TIMEOUT, Set.of(0)))
                .isEqualTo(new ProbeResult(Optional.empty(), ""));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void crashIsDescribedWithItsOutput() {
        assertThat(runScript("echo loading >&2; kill -KILL $$", TIMEOUT))
                .isEqualTo(new ProbeResult(Optional.of("crashed, with exit status 137"), "loading"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void normalExitStatusIsNotACrash() {
        assertThat(runScript("echo no device; exit 1", TIMEOUT))
                .isEqualTo(new ProbeResult(Optional.empty(), "no device"));
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void hungProcessTimesOut() {
        assertThat(runScript("exec sleep 600", Duration.ZERO).failure()).contains("timed out after 0 s");
    }

    private static ProbeResult runScript(String script, Duration timeout) {
        return ProbeResult.runProcess(new ProcessBuilder("sh", "-c", script), timeout, Set.of(0, 1));
    }
}
