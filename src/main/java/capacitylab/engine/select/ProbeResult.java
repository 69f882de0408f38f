package capacitylab.engine.select;

import capacitylab.error.UserFacingException;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/// The result of a subprocess that tries an engine, and that a faulty driver may crash or hang.
///
/// @param failure a description of the crash or the timeout, such as `timed out after 300 s`; empty if there was none
/// @param output the standard output and standard error, up to the exit or the timeout
public record ProbeResult(Optional<String> failure, String output) {
    /// The first self-test compiles all kernels, which takes a minute or two on a slow driver.
    public static final Duration DRIVER_TIMEOUT = Duration.ofMinutes(5);

    /// A process that is blocked inside a driver may survive being killed, and keep its pipe open.
    private static final Duration OUTPUT_TIMEOUT = Duration.ofSeconds(5);

    /// Every JVM that uses the Vector API prints this line, and no option turns it off.
    private static final String INCUBATOR_WARNING_PATTERN = "WARNING: Using incubator modules.*\\R";

    /// Runs a subprocess, and kills it with its descendants if it exceeds `timeout`.
    ///
    /// @param normalExitStatuses the exit statuses that do not indicate a crash
    /// @throws UserFacingException if the process cannot be started, or this thread is interrupted
    public static ProbeResult runProcess(
            ProcessBuilder processBuilder, Duration timeout, Set<Integer> normalExitStatuses) {
        try {
            Process process = processBuilder.redirectErrorStream(true).start();
            var output = new StringWriter();
            Thread outputReader = Thread.ofPlatform().daemon().start(() -> copyOutput(process, output));
            Optional<String> failure = waitForExit(process, timeout, normalExitStatuses);
            outputReader.join(OUTPUT_TIMEOUT);
            String filteredOutput = output.toString().replaceAll(INCUBATOR_WARNING_PATTERN, "");
            return new ProbeResult(failure, filteredOutput.strip());
        } catch (IOException e) {
            throw UserFacingException.fromIoError("start Java", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UserFacingException("the driver probe was interrupted", e);
        }
    }

    private static Optional<String> waitForExit(Process process, Duration timeout, Set<Integer> normalExitStatuses)
            throws InterruptedException {
        try {
            if (!process.waitFor(timeout)) {
                return Optional.of("timed out after " + timeout.toSeconds() + " s");
            }
            return Optional.of(process.exitValue())
                    .filter(status -> !normalExitStatuses.contains(status))
                    .map(status -> "crashed, with exit status " + status);
        } finally {
            if (process.isAlive()) {
                var descendants = process.descendants().toList();
                // Process.destroyForcibly would close the pipe before its output is read.
                process.toHandle().destroyForcibly();
                descendants.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    private static void copyOutput(Process process, StringWriter output) {
        try (var reader = process.inputReader()) {
            reader.transferTo(output);
        } catch (IOException e) {
            output.append("\nThe remaining output could not be read: ").append(e.getMessage());
        }
    }
}
