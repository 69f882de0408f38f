package capacitylab.ui.brain;

import capacitylab.analysis.rsa.LayerScores;
import capacitylab.analysis.rsa.LayerwiseRsaResult;
import capacitylab.chart.Figure;
import capacitylab.figure.RdmFigure;
import capacitylab.report.RsaReport;
import capacitylab.rsa.LayerRdm;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.RsaConfig;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;

/// Holds the selected network and layer, and their RDM.
final class LayerRdmModel {
    record SelectedRdm(RsaConfig config, String networkName, Rdm rdm) {
        Figure createHeatMapFigure() {
            return RdmFigure.createHeatMapFigure(config, networkName, rdm);
        }

        Figure createScalingFigure() {
            return RdmFigure.createMdsFigure(config, networkName, rdm);
        }
    }

    final ObservableList<String> networkNames = FXCollections.observableArrayList();
    final ObservableList<String> layerNames = FXCollections.observableArrayList();
    final StringProperty selectedNetwork = new SimpleStringProperty("");
    final StringProperty selectedLayer = new SimpleStringProperty("");
    final ObjectProperty<Optional<SelectedRdm>> selectedRdm = new SimpleObjectProperty<>(Optional.empty());

    /// The reason why no RDM is shown.
    final StringProperty placeholderText = new SimpleStringProperty("");

    private Optional<LayerwiseRsaResult> rsaResult = Optional.empty();

    LayerRdmModel(ObservableValue<Optional<RsaReport>> report) {
        selectedNetwork.subscribe((_, _) -> updateLayers());
        selectedLayer.subscribe((_, _) -> updateSelectedRdm());
        report.subscribe(newReport -> {
            rsaResult = newReport.flatMap(RsaReport::rsaResult);
            List<LayerScores> modelScores =
                    rsaResult.map(LayerwiseRsaResult::networkScores).orElse(List.of());
            networkNames.setAll(IntStream.range(0, modelScores.size())
                    .mapToObj(i -> (i + 1) + ". " + modelScores.get(i).name())
                    .toList());
            selectedNetwork.set(networkNames.stream().findFirst().orElse(""));
            updateLayers();
        });
    }

    private Optional<LayerScores> findSelectedScores() {
        int index = networkNames.indexOf(selectedNetwork.get());
        return rsaResult
                .filter(_ -> index >= 0)
                .map(result -> result.networkScores().get(index));
    }

    private void updateLayers() {
        layerNames.setAll(findSelectedScores().stream()
                .flatMap(scores -> scores.layers().stream())
                .map(LayerRdm::layerName)
                .toList());
        selectedLayer.set(findSelectedScores()
                .map(scores -> layerNames.get(scores.findBestLayerIndex()))
                .orElse(""));
        updateSelectedRdm();
    }

    private void updateSelectedRdm() {
        Optional<LayerRdm> layerRdm = findSelectedScores().stream()
                .flatMap(scores -> scores.layers().stream())
                .filter(candidate -> candidate.layerName().equals(selectedLayer.get()))
                .findFirst();
        placeholderText.set(layerRdm.map(LayerRdm::errorMessage)
                .orElse("Compare a network, or a diet study, to see its layers here"));
        selectedRdm.set(layerRdm.flatMap(LayerRdm::rdm)
                .map(rdm -> new SelectedRdm(
                        rsaResult.orElseThrow().config(),
                        findSelectedScores().orElseThrow().name(),
                        rdm)));
    }
}
