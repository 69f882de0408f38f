package capacitylab.cli;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.select.BackendSelector;
import capacitylab.platform.AppDirectories;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/// The outcome of a command that ran in this process.
public record CommandResult(int exitCode, String stdout, String stderr) {
    /// Runs a command in this process and captures its output.
    ///
    /// @param arguments converted with `toString`
    public static CommandResult executeCommand(Path homeDirectory, Object... arguments) {
        var repository = new DataSetRepository(new AppDirectories(homeDirectory));
        var stdout = new StringWriter();
        var stderr = new StringWriter();
        int exitCode = Main.createCommandLine(repository, new BackendSelector(repository.directories()))
                .setOut(new PrintWriter(stdout, true))
                .setErr(new PrintWriter(stderr, true))
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new CommandResult(exitCode, stdout.toString(), stderr.toString());
    }
}
