package capacitylab.cli;

import capacitylab.api.ExperimentService;
import capacitylab.error.UserFacingException;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.format.TextFormats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/// The `report` command, which writes an experiment's figure and tables without training.
@Command(
        name = "report",
        description =
                "Writes the figure and tables of an experiment's directory from the runs so far. It trains nothing, and needs no images.")
final class ReportCommand implements Runnable {
    private final ExperimentService service;

    @Spec
    private CommandSpec spec;

    @Parameters(paramLabel = "DIR")
    private Path directory;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "interval, showSeeds, published or people.")
    private List<String> assignments = new ArrayList<>();

    ReportCommand(ExperimentService service) {
        this.service = service;
    }

    @Override
    public void run() {
        ExperimentService.WrittenReport report = service.writeReport(new ExperimentDirectory(directory), assignments);
        ResultsPrinter.printReport(
                report, spec.commandLine().getOut(), spec.commandLine().getErr());
        if (!report.snapshot().errors().isEmpty()) {
            throw new UserFacingException("The report excludes "
                    + TextFormats.formatQuantity(report.snapshot().errors().size(), "unreadable run"));
        }
    }
}
