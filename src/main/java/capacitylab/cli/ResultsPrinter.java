package capacitylab.cli;

import capacitylab.analysis.replication.PaperClaim;
import capacitylab.analysis.replication.ReplicationReport;
import capacitylab.analysis.results.ResultTables;
import capacitylab.api.ExperimentService;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.format.TextFormats;
import capacitylab.io.csv.ExportTable;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// Prints results on a terminal: the outcome of each run, and the settings that differ between runs.
final class ResultsPrinter {
    private static final List<String> OUTCOME_COLUMNS = List.of("status", "train_accuracy", "test_accuracy");
    private static final Set<String> DETAIL_COLUMNS =
            Set.of("run", "train_loss", "test_loss", "noise_changes", "pretrained", "failure", "seconds");

    private static final int MAX_LISTED_RUNS = 100;

    private ResultsPrinter() {}

    /// Prints the results of `report` on `out`, and its warnings and main files on `err`.
    static void printReport(ExperimentService.WrittenReport report, PrintWriter out, PrintWriter err) {
        ExperimentSnapshot snapshot = report.snapshot();
        if (ReplicationReport.supportsExperiment(snapshot.experiment())) {
            printResults(snapshot, out);
        } else {
            printResults(ResultTables.buildRunTable(snapshot.listResults()), out);
        }
        report.listWarnings().forEach(err::println);
        err.println("Wrote " + report.files().get(ExperimentDirectory.FIGURE_FILE) + " and "
                + report.files().get(ExperimentDirectory.RESULTS_FILE));
    }

    /// Prints the verdicts of `study`. For a design that gets no verdicts, prints the runs if there are at most
    /// [#MAX_LISTED_RUNS].
    static void printResults(ExperimentSnapshot study, PrintWriter out) {
        ReplicationReport replicationReport = ReplicationReport.evaluate(study);
        out.println(study.formatSummary());
        if (ReplicationReport.hasVerdicts(study)) {
            for (PaperClaim claim : replicationReport.claims()) {
                out.printf("%-15s %s (%s)%n", claim.computeVerdict().getLabel(), claim.statement(), claim.source());
                claim.formatEvidence().forEach(line -> out.println(" ".repeat(18) + line));
            }
        } else {
            if (study.entries().size() <= MAX_LISTED_RUNS) {
                printResults(ResultTables.buildRunTable(study.listResults()), out);
            }
            out.println("The paper's claims are not tested: " + ReplicationReport.explainMissingVerdicts(study));
        }
        out.println("Departures from the paper: "
                + (replicationReport.deviations().isEmpty()
                        ? "none"
                        : String.join("; ", replicationReport.deviations())));
    }

    /// Prints `table` in aligned columns: the condition, the settings that vary or override a layer's sigma, and
    /// the outcome.
    static void printResults(ExportTable table, PrintWriter out) {
        Stream<String> settingColumns = table.columns().stream()
                .filter(name -> !OUTCOME_COLUMNS.contains(name) && !DETAIL_COLUMNS.contains(name))
                .filter(name -> name.equals("condition")
                        || (name.equals("layer_overrides")
                                && formatCells(table, name).anyMatch(cell -> cell.contains("sigma")))
                        || formatCells(table, name)
                                        .filter(cell -> !cell.isEmpty())
                                        .distinct()
                                        .count()
                                > 1);
        List<List<String>> columns = Stream.concat(settingColumns, OUTCOME_COLUMNS.stream())
                .map(name -> padCells(
                        Stream.concat(Stream.of(name), formatCells(table, name)).toList()))
                .toList();
        for (int i = 0; i <= table.rows().size(); i++) {
            int line = i;
            out.println(columns.stream()
                    .map(column -> column.get(line))
                    .collect(Collectors.joining("  "))
                    .stripTrailing());
        }
    }

    private static Stream<String> formatCells(ExportTable table, String name) {
        int index = table.columns().indexOf(name);
        return table.rows().stream().map(row -> switch (row.get(index)) {
            case Double number ->
                OUTCOME_COLUMNS.contains(name) ? TextFormats.formatFixed(number, 3) : TextFormats.formatNumber(number);
            case Object other -> other.toString();
        });
    }

    private static List<String> padCells(List<String> cells) {
        int width = cells.stream().mapToInt(String::length).max().orElse(0);
        return cells.stream().map(cell -> StringUtils.rightPad(cell, width)).toList();
    }
}
