package capacitylab.cli;

import capacitylab.api.EvaluationService;
import capacitylab.api.ExperimentService;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.select.BackendSelector;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.BundledResources;
import capacitylab.platform.AppDirectories;
import capacitylab.ui.shell.WorkbenchApp;
import java.nio.file.InvalidPathException;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/// The entry point. Opens the window if there are no arguments, and otherwise runs a command.
@Command(
        name = "capacity-lab",
        description =
                "A workbench for capacity constraints in convolutional networks. With no command it opens the window.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.VersionProvider.class)
public final class Main {
    private Main() {}

    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Capacity Lab " + BundledResources.readVersion()};
        }
    }

    /// Runs the command that `arguments` specify, or opens the window if there are none, and exits with its exit
    /// code.
    public static void main(String[] arguments) {
        System.exit(executeArguments(arguments));
    }

    private static int executeArguments(String[] arguments) {
        DataSetRepository repository;
        try {
            repository = new DataSetRepository(AppDirectories.findForCurrentUser());
        } catch (InvalidPathException e) {
            System.err.println(UserFacingException.describeError(e));
            return CommandLine.ExitCode.SOFTWARE;
        }
        if (arguments.length == 0) {
            return openWindow();
        }
        // Picocli would write UTF-8, whatever the console's encoding.
        CommandLine command = createCommandLine(repository, new BackendSelector(repository.directories()))
                .setOut(
                        Stream.of(arguments).anyMatch(argument -> argument.matches("--json(=true)?"))
                                ? ConsoleWriter.createForJson(System.out)
                                : ConsoleWriter.createForText(System.out, System.out.charset()))
                .setErr(ConsoleWriter.createForText(System.err, System.err.charset()));
        int exitCode = command.execute(arguments);
        command.getOut().flush();
        command.getErr().flush();
        return exitCode;
    }

    /// Creates the parser with all subcommands. It reports every error as one line and a non-zero exit code.
    static CommandLine createCommandLine(DataSetRepository repository, BackendSelector backendSelector) {
        var experimentService = new ExperimentService(repository, backendSelector);
        var evaluationService = new EvaluationService(repository, backendSelector);
        return new CommandLine(new Main())
                .addSubcommand(new RunCommand(experimentService, repository.directories()))
                .addSubcommand(new ReportCommand(experimentService))
                .addSubcommand(new PlotCommand(repository.directories()))
                .addSubcommand(new CompareCommand(repository.directories()))
                .addSubcommand(new SlurmTaskCommand(experimentService))
                .addSubcommand(new BenchmarkCommand(backendSelector))
                .addSubcommand(new PyTorchComparisonCommand())
                .addSubcommand(new DataCommand(repository))
                .addSubcommand(new CommandLine(new HumanExperimentCommand())
                        .addSubcommand(new HumanSimulationCommand(repository)))
                .addSubcommand(new RsaCommand(repository))
                .addSubcommand(new DietCommand(repository))
                .addSubcommand(new EvaluateCommand(evaluationService))
                .addSubcommand(new ConsistencyCommand(evaluationService))
                .addSubcommand(new ExportCommand(repository))
                .addSubcommand(new DiagnosticsCommand(repository, backendSelector))
                .addSubcommand(new EngineCheckCommand(backendSelector))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler((exception, _) -> {
                    CommandLine command = exception.getCommandLine();
                    command.getErr()
                            .println(exception.getMessage() + ". See '"
                                    + command.getCommandSpec().qualifiedName() + " --help'");
                    return CommandLine.ExitCode.USAGE;
                })
                .setExecutionExceptionHandler((exception, command, _) -> {
                    command.getErr().println(UserFacingException.describeError(exception));
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }

    private static int openWindow() {
        try {
            WorkbenchApp.launchWindow();
            return 0;
        } catch (UnsupportedOperationException | LinkageError e) {
            System.err.println(
                    "The window cannot open (" + e.getMessage()
                            + "). It needs a display, and GTK 3 on Linux; 'capacity-lab run classroom --out results' needs neither");
            return 1;
        }
    }
}
