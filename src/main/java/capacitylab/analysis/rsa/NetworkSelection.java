package capacitylab.analysis.rsa;

import capacitylab.experiment.ComparisonLabels;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.experiment.store.ModelLoader;
import capacitylab.model.PretrainedWeights;
import capacitylab.rsa.io.ExternalModel;
import capacitylab.rsa.io.ExternalModelReader;
import capacitylab.run.RunDirectory;
import capacitylab.run.RunRecord;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;

/// Resolves the paths that a user selected to the networks to compare.
public final class NetworkSelection {
    private NetworkSelection() {}

    /// Returns whether `path` has activations or RDMs, as opposed to a run, an experiment or a file of weights.
    public static boolean isExternalModel(Path path) {
        return Files.isDirectory(path)
                ? !new ExperimentDirectory(path).hasExperiment() && !new RunDirectory(path).hasStarted()
                : ExternalModelReader.hasModelExtension(path);
    }

    /// Returns the labelled networks, in the order of `paths`.
    ///
    /// @param paths ImageNet weights, finished runs, exported models, external models or experiment directories. An
    ///     experiment yields one entry for each configuration that was trained on natural images
    /// @param externalReader reads each path for which [#isExternalModel] is true
    public static List<RsaNetwork> loadNetworks(
            List<Path> paths, ModelLoader loader, Function<Path, ExternalModel> externalReader) {
        var networks = new ArrayList<RsaNetwork>();
        for (Path path : paths) {
            if (isExternalModel(path)) {
                networks.add(new RsaNetwork.External(externalReader.apply(path)));
            } else if (new ExperimentDirectory(path).hasExperiment()) {
                StudyRsaAnalysis.read(path)
                        .groupRunsByConfiguration()
                        .forEach(runs -> networks.add(loadSeeds(runs, loader)));
            } else {
                networks.add(loadSeeds(List.of(path), loader));
            }
        }
        return labelNetworks(networks);
    }

    private static RsaNetwork loadSeeds(List<Path> paths, ModelLoader loader) {
        return new RsaNetwork.Seeds(paths.stream()
                .map(path -> PretrainedWeights.isImagenet(path)
                        ? RsaModel.readImagenetModel(path)
                        : RsaModel.fromTrainedModel("", loader.loadModel(path)))
                .toList());
    }

    /// Labels each network by its settings. One without a run record keeps its name.
    private static List<RsaNetwork> labelNetworks(List<RsaNetwork> networks) {
        Iterator<String> labels = ComparisonLabels.createLabels(networks.stream()
                        .map(NetworkSelection::listRecords)
                        .filter(records -> !records.isEmpty())
                        .toList())
                .iterator();
        var labelledNetworks = new ArrayList<RsaNetwork>();
        for (RsaNetwork network : networks) {
            if (listRecords(network).isEmpty()) {
                labelledNetworks.add(network);
            } else {
                String label = labels.next();
                labelledNetworks.add(new RsaNetwork.Seeds(network.listSeeds().stream()
                        .map(model -> model.withName(label))
                        .toList()));
            }
        }
        return labelledNetworks;
    }

    private static List<RunRecord> listRecords(RsaNetwork network) {
        return network.listSeeds().stream()
                .flatMap(model -> model.record().stream())
                .toList();
    }
}
