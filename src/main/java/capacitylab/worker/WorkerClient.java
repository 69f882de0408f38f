package capacitylab.worker;

import capacitylab.io.json.JsonFiles;
import capacitylab.platform.AppDirectories;
import capacitylab.platform.JvmCommandBuilder;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.core.JacksonException;

/// Starts a worker process and exchanges messages with it. Its methods block, so they must not run on the JavaFX
/// thread.
public final class WorkerClient implements AutoCloseable {
    /// A system property that disables the warm-up and the window's throughput measurements. Tests set it, because
    /// they open many windows, and each of those takes seconds in a new process.
    public static final String SKIP_WARM_UP_PROPERTY = "capacitylab.skipWarmUp";

    private final Process process;

    /// Starts a worker process that uses the home directory of `directories`.
    public WorkerClient(AppDirectories directories) throws IOException {
        String sharedArchive = System.getProperty("capacitylab.workerArchive");
        var jvmOptions = new ArrayList<>(
                List.of("-D" + SKIP_WARM_UP_PROPERTY + "=" + Boolean.getBoolean(SKIP_WARM_UP_PROPERTY)));
        if (sharedArchive != null) {
            jvmOptions.addAll(List.of("-XX:SharedArchiveFile=" + sharedArchive, "-XX:+AutoCreateSharedArchive"));
        }
        process = new ProcessBuilder(JvmCommandBuilder.buildCommand(
                        WorkerMain.class.getName(),
                        jvmOptions,
                        List.of(directories.root().toString())))
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /// Writes `request` to the worker's standard input as one line of JSON.
    public void sendRequest(WorkerRequest request) throws IOException {
        BufferedWriter out = process.outputWriter(StandardCharsets.UTF_8);
        out.write(JsonFiles.MAPPER.writeValueAsString(request) + "\n");
        out.flush();
    }

    /// Passes each event to `listener` until the process exits, and returns its exit status.
    public int forwardEvents(Consumer<WorkerEvent> listener) throws IOException, InterruptedException {
        BufferedReader in = process.inputReader(StandardCharsets.UTF_8);
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            try {
                listener.accept(JsonFiles.MAPPER.readValue(line, WorkerEvent.class));
            } catch (JacksonException _) {
                // The line is not an event: the JVM prints to standard output when it crashes.
                System.err.println(line);
            }
        }
        return process.waitFor();
    }

    /// Closes the worker's standard input, which makes it stop its runs at a checkpoint and exit.
    @Override
    public void close() throws IOException {
        process.getOutputStream().close();
    }
}
