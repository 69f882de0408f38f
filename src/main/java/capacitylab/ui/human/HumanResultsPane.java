package capacitylab.ui.human;

import capacitylab.analysis.yoked.YokedNoise;
import capacitylab.chart.Figure;
import capacitylab.figure.HumanLearningCurveFigure;
import capacitylab.figure.ParticipantAccuracyFigure;
import capacitylab.format.TextFormats;
import capacitylab.human.AnalysisReport;
import capacitylab.human.GroupAnalysis;
import capacitylab.io.file.AtomicFiles;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.ExportableTabsPane;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Label;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;

/// Shows the group's figures and statistics, and compares one participant with the yoked network.
final class HumanResultsPane extends ExportableTabsPane {
    private static final String YOKED_NETWORK_PAGE = "You against the network";

    HumanResultsPane(
            ExportController exporter, ParticipantListModel participantList, Supplier<YokedNetworkModel> yokedNetwork) {
        super("export-human");
        ObservableValue<Optional<GroupAnalysis>> analysis = participantList.analysis.map(
                result -> result.filter(groupAnalysis -> !groupAnalysis.groups().isEmpty()));
        addPage(
                "Accuracy",
                () -> createFigurePage(
                        exporter, "accuracy", analysis.map(result -> result.map(ParticipantAccuracyFigure::new))));
        addPage(
                "Learning",
                () -> createFigurePage(
                        exporter,
                        "learning",
                        analysis.map(result -> result.map(HumanLearningCurveFigure::createForGroups))));
        addPage(
                "Statistics",
                () -> createStatisticsPage(
                        exporter, participantList.analysis.map(result -> result.map(AnalysisReport::new))));
        addPage(YOKED_NETWORK_PAGE, () -> createYokedNetworkPage(exporter, yokedNetwork.get()));
    }

    void showYokedNetworkPage() {
        showPage(YOKED_NETWORK_PAGE);
    }

    private static Page createFigurePage(
            ExportController exporter, String baseName, ObservableValue<Optional<Figure>> figure) {
        return Page.createFigurePage(
                exporter,
                baseName,
                figure,
                LabelFactory.createWelcomePane(
                        "Can you memorise TV static?",
                        "Press Take part, and try to learn which of 20 images go with which key. Then a network takes the same trials. To analyse a class, drop their files here."));
    }

    private static Page createStatisticsPage(
            ExportController exporter, ObservableValue<Optional<AnalysisReport>> report) {
        var cards = new VBox();
        cards.setId("statistics");
        cards.getStyleClass().addAll("section", "cards");
        report.subscribe(currentReport -> {
            cards.getChildren()
                    .setAll(currentReport.stream()
                            .flatMap(value -> value.createParagraphs().stream())
                            .map(lines -> new VBox(
                                    2,
                                    LabelFactory.createParagraph(lines.getFirst(), "statement"),
                                    LabelFactory.createParagraph(
                                            String.join("\n", lines.subList(1, lines.size())), "numbers")))
                            .toList());
            cards.getChildren()
                    .add(
                            LabelFactory.createParagraph(
                                    "Tests are Student's, and two-sided. Published: M = 0.529 (SD 0.11, n = 21) for random pixels in the test, and 0.895 (SD 0.157, n = 20) for novel objects."));
        });
        return new Page(
                LayoutFactory.createScrollPane(cards),
                report.map(currentReport -> currentReport
                        .filter(value -> !value.createParagraphs().isEmpty())
                        .map(value -> () -> exporter.saveFile(
                                "statistics", "txt", "", file -> AtomicFiles.replace(file, value.toText())))));
    }

    private static Page createYokedNetworkPage(ExportController exporter, YokedNetworkModel yokedNetwork) {
        Page curvesPage = createFigurePage(
                exporter,
                "against-the-network",
                yokedNetwork.yokedRun.map(currentMatch -> currentMatch.map(
                        match -> HumanLearningCurveFigure.createForParticipant(match.participant(), match.result()))));
        HBox sigmaSlider = ControlFactory.createSlider(
                "yoked-noise",
                "The network's hidden noise",
                yokedNetwork.sigmaFraction,
                yokedNetwork.sigmaFraction.map(_ ->
                        "σ = " + TextFormats.formatFixed(yokedNetwork.getNoise().sigma(), 3)));
        HBox inputNoiseSlider = ControlFactory.createSlider(
                "yoked-input-noise",
                "The network's input noise",
                yokedNetwork.inputNoiseFraction,
                yokedNetwork.inputNoiseFraction.map(_ -> "SD = "
                        + TextFormats.formatFixed(yokedNetwork.getNoise().inputNoise(), 2)));
        var sliders = new GridPane(10, 4);
        sliders.addRow(
                0,
                LabelFactory.createLabel("Hidden noise", "heading"),
                sigmaSlider,
                ControlFactory.createButton(
                        "match",
                        "Match my accuracy",
                        () -> yokedNetwork.requestRun(Optional.of(YokedNoise.Source.HIDDEN))));
        sliders.addRow(
                1,
                LabelFactory.createLabel("Input noise", "heading"),
                inputNoiseSlider,
                ControlFactory.createButton(
                        "match-input-noise",
                        "Match my accuracy",
                        () -> yokedNetwork.requestRun(Optional.of(YokedNoise.Source.INPUT))));
        GridPane.setHgrow(sigmaSlider, Priority.ALWAYS);
        Label statusLabel = LabelFactory.createParagraph("", "numbers");
        statusLabel.setId("yoked-status");
        statusLabel.textProperty().bind(yokedNetwork.status);
        var controls = new VBox(statusLabel, sliders);
        controls.getStyleClass().addAll("section", "compact", "footer");
        LayoutFactory.bindVisibility(controls, yokedNetwork.status.isNotEmpty());
        return curvesPage.withFooter(controls);
    }
}
