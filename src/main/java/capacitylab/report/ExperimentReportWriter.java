package capacitylab.report;

import capacitylab.analysis.replication.MethodsTextGenerator;
import capacitylab.analysis.replication.ReplicationReport;
import capacitylab.analysis.results.ResultTables;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureStyle;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.figure.StudyFigure;
import capacitylab.figure.SweepFigures;
import capacitylab.io.file.AtomicFiles;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;

/// Writes the figure and tables that the `run` command saves in an experiment's directory.
public final class ExperimentReportWriter {
    private ExperimentReportWriter() {}

    /// Writes the figure and the tables. If another program has locked a file, as Excel does, the file keeps its
    /// old content and the new content goes to a sibling file.
    ///
    /// @return the path that was written for each file name
    public static Map<String, Path> writeReport(ExperimentSnapshot snapshot, ExperimentDirectory directory) {
        var writtenPaths = new LinkedHashMap<String, Path>();
        BiConsumer<String, AtomicFiles.ContentWriter> writer = (name, content) -> writtenPaths.put(
                name, AtomicFiles.replaceOrWriteSibling(directory.path().resolve(name), content));
        writer.accept(ExperimentDirectory.RESULTS_FILE, ResultTables.buildRunTable(snapshot.listResults())::writeCsv);
        if (snapshot.experiment().study().isEmpty()) {
            writer.accept(
                    ExperimentDirectory.CURVES_FILE,
                    ResultTables.buildMetricsTable(directory.readIntactResults())::writeCsv);
        }
        Figure figure = createFigure(snapshot, directory);
        writer.accept(ExperimentDirectory.FIGURE_FILE, out -> ExportFormat.writePng(figure, FigureStyle.DEFAULT, out));
        if (snapshot.experiment().study().isPresent()) {
            writer.accept(ExperimentDirectory.FIGURE_DATA_FILE, figure.toTable()::writeCsv);
            if (ReplicationReport.supportsExperiment(snapshot.experiment())) {
                writer.accept(
                        ExperimentDirectory.SCORECARD_FILE,
                        ReplicationReport.evaluate(snapshot).toTable()::writeCsv);
            }
            writer.accept(
                    ExperimentDirectory.METHODS_FILE,
                    out -> out.write(
                            (MethodsTextGenerator.generateText(snapshot) + "\n").getBytes(StandardCharsets.UTF_8)));
        }
        return writtenPaths;
    }

    /// Returns the study's figure, or that of [SweepFigures] for an experiment that is not a study. Curves are read
    /// from
    /// `directory`.
    public static Figure createFigure(ExperimentSnapshot snapshot, ExperimentDirectory directory) {
        return snapshot.experiment().study().isPresent()
                ? StudyFigure.createFigure(snapshot, directory::readIntactResults)
                : SweepFigures.createFigure(snapshot, directory::readIntactResults);
    }
}
