package capacitylab.cli;

import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.file.BundledResources;
import capacitylab.io.json.JsonFiles;
import capacitylab.settings.RunSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import org.apache.commons.io.FileUtils;

/// A `torch_peer.py` subprocess, which times the same training step in PyTorch.
final class PyTorchBenchmarkProcess implements AutoCloseable {
    private final Path temporaryDirectory = AtomicFiles.generateTemporaryPath();
    private final Process process;
    private boolean ready;
    private String lastLine = "the process exited without output, possibly because it ran out of memory";

    /// Starts the subprocess.
    ///
    /// @param options additional command-line options for the script
    PyTorchBenchmarkProcess(String python, RunSettings settings, double seconds, List<String> options) {
        Path script = temporaryDirectory.resolve("torch_peer.py");
        Path settingsFile = temporaryDirectory.resolve("settings.json");
        var command =
                new ArrayList<>(List.of(python, script.toString(), settingsFile.toString(), "--seconds=" + seconds));
        command.addAll(options);
        try {
            JsonFiles.write(settingsFile, settings);
            Files.writeString(script, BundledResources.readText("bench/torch_peer.py"));
            process = new ProcessBuilder(command).redirectErrorStream(true).start();
        } catch (IOException e) {
            FileUtils.deleteQuietly(temporaryDirectory.toFile());
            throw UserFacingException.fromIoError("start " + python, e);
        }
    }

    /// Waits until the subprocess has compiled the network and warmed up.
    void waitUntilReady() {
        if (!ready) {
            readResult();
            ready = true;
        }
    }

    /// Returns the throughput, in images per second, of each PyTorch configuration.
    SequencedMap<String, Double> measureThroughput() {
        waitUntilReady();
        try {
            process.outputWriter().append('\n').flush();
        } catch (IOException e) {
            throw UserFacingException.fromIoError("write to the PyTorch process", e);
        }
        return readResult();
    }

    private SequencedMap<String, Double> readResult() {
        try {
            for (String line; (line = process.inputReader().readLine()) != null; lastLine = line) {
                if (line.startsWith("{")) {
                    var throughputs = new LinkedHashMap<String, Double>();
                    JsonFiles.MAPPER
                            .readTree(line)
                            .forEachEntry((configuration, throughput) ->
                                    throughputs.put(configuration, throughput.asDouble()));
                    return throughputs;
                }
            }
        } catch (IOException e) {
            throw UserFacingException.fromIoError("read from the PyTorch process", e);
        }
        throw new UserFacingException("PyTorch did not run: " + lastLine);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        FileUtils.deleteQuietly(temporaryDirectory.toFile());
    }
}
