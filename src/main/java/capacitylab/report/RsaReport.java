package capacitylab.report;

import capacitylab.analysis.rsa.LayerScores;
import capacitylab.analysis.rsa.LayerwiseRsaAnalysis;
import capacitylab.analysis.rsa.LayerwiseRsaResult;
import capacitylab.analysis.rsa.NetworkSelection;
import capacitylab.analysis.rsa.RsaNetwork;
import capacitylab.analysis.rsa.RsaTableBuilder;
import capacitylab.analysis.rsa.RsatoolboxWriter;
import capacitylab.analysis.rsa.StudyRsaAnalysis;
import capacitylab.chart.ExportFormat;
import capacitylab.chart.Figure;
import capacitylab.chart.FigureWithMetadata;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.ExperimentDataSets;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.figure.LayerSimilarityFigure;
import capacitylab.figure.NoiseSummaryFigure;
import capacitylab.figure.RdmFigure;
import capacitylab.io.file.AtomicFiles;
import capacitylab.model.ImagenetWeights;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.io.ExternalModel;
import capacitylab.rsa.io.ExternalModelOptions;
import capacitylab.rsa.io.ExternalModelReader;
import capacitylab.task.TaskMonitor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// The result of comparing networks or a study with reference RDMs, as the window and the command line show it.
///
/// @param rsaResult empty for a noise sweep, whose figure is a [NoiseSummaryFigure]
public record RsaReport(Figure figure, Optional<LayerwiseRsaResult> rsaResult) {
    /// Runs the comparison and returns its report.
    ///
    /// @param networks at least one entry, each `imagenet` or a path that [NetworkSelection#loadNetworks]
    ///     accepts. A diet study or a noise sweep that is the only entry has a dedicated figure, unless the
    ///     sweep is bootstrapped
    /// @param trainingData overrides the training data set that the runs name
    /// @param monitor receives the completed fraction, from 0 to 1
    public static RsaReport runComparison(
            RsaConfig config,
            List<String> networks,
            ExternalModelOptions externalOptions,
            DataSetRepository repository,
            Optional<String> trainingData,
            TaskMonitor monitor) {
        List<Path> paths = networks.stream()
                .map(name -> ImagenetWeights.resolvePath(name, repository.directories()))
                .toList();
        var loader = new ModelLoader(repository, trainingData, monitor.createSubtask(_ -> 0));
        if (paths.size() == 1 && new ExperimentDirectory(paths.getFirst()).hasExperiment()) {
            StudyRsaAnalysis study = StudyRsaAnalysis.read(paths.getFirst());
            if (study.comparesDiets()) {
                return createLayerReport(
                        LayerwiseRsaAnalysis.runAnalysis(config, study.loadModelsByDiet(loader), monitor));
            }
            if (study.sweepsNoise() && config.bootstrap().isEmpty()) {
                return createNoiseSummaryReport(config, study, repository, trainingData, monitor);
            }
        }
        var externalModels = new ArrayList<ExternalModel>();
        List<RsaNetwork> loadedNetworks = NetworkSelection.loadNetworks(paths, loader, path -> {
            externalModels.add(ExternalModelReader.readModel(path, config, externalOptions, monitor.token()));
            return externalModels.getLast();
        });
        ExternalModelReader.requireLayers(externalOptions, externalModels);
        return createLayerReport(LayerwiseRsaAnalysis.runAnalysis(config, loadedNetworks, monitor));
    }

    private static RsaReport createNoiseSummaryReport(
            RsaConfig config,
            StudyRsaAnalysis study,
            DataSetRepository repository,
            Optional<String> trainingData,
            TaskMonitor monitor) {
        Experiment experiment = study.snapshot().experiment();
        String source = trainingData
                .map(specifiedData -> DataSetRepository.resolveSource(specifiedData, Path.of("")))
                .orElse(experiment.data());
        ExperimentDataSets dataSets = ExperimentDataSets.open(
                experiment,
                repository,
                () -> repository.openDataSet(source, experiment.getImageSize(), monitor.createSubtask(_ -> 0)));
        return new RsaReport(
                new FigureWithMetadata(
                        new NoiseSummaryFigure(study.computeNoiseSummary(config, dataSets, monitor)),
                        study.snapshot()::toShareableExperiment),
                Optional.empty());
    }

    /// Writes the figure, the tables, the methods text and the layers' RDMs to `outputDirectory`, with heat maps and a
    /// multidimensional scaling of the first network's best layer.
    public void saveFiles(Path outputDirectory) {
        ExportFormat.PNG.saveFigure(figure, outputDirectory.resolve("similarity.png"));
        ExportFormat.CSV.saveFigure(figure, outputDirectory.resolve("similarity.csv"));
        rsaResult.ifPresent(result -> {
            RsaTableBuilder.createTestTable(result).writeCsv(outputDirectory.resolve("tests.csv"));
            AtomicFiles.replace(outputDirectory.resolve("methods.txt"), result.describeMethods() + "\n");
            if (RsatoolboxWriter.fitsInFile(result)) {
                RsatoolboxWriter.writeLayers(outputDirectory.resolve("rdms.hdf5"), result);
            }
            LayerScores firstModel = result.networkScores().getFirst();
            firstModel.layers().get(firstModel.findBestLayerIndex()).rdm().ifPresent(rdm -> {
                ExportFormat.PNG.saveFigure(
                        RdmFigure.createHeatMapFigure(result.config(), firstModel.name(), rdm),
                        outputDirectory.resolve("rdms.png"));
                ExportFormat.PNG.saveFigure(
                        RdmFigure.createMdsFigure(result.config(), firstModel.name(), rdm),
                        outputDirectory.resolve("scaling.png"));
            });
        });
    }

    private static RsaReport createLayerReport(LayerwiseRsaResult result) {
        return new RsaReport(new LayerSimilarityFigure(result), Optional.of(result));
    }
}
