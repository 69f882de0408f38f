package capacitylab.ui.studies;

import capacitylab.analysis.replication.MethodsTextGenerator;
import capacitylab.analysis.replication.PaperClaim;
import capacitylab.analysis.replication.ReplicationReport;
import capacitylab.analysis.results.ResultTables;
import capacitylab.experiment.store.ExperimentSnapshot;
import capacitylab.io.file.AtomicFiles;
import capacitylab.settings.Settings;
import capacitylab.stats.IntervalType;
import capacitylab.ui.controls.ControlFactory;
import capacitylab.ui.controls.ExportController;
import capacitylab.ui.controls.ExportableTabsPane;
import capacitylab.ui.controls.LabelFactory;
import capacitylab.ui.controls.LayoutFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import javafx.geometry.Insets;
import javafx.scene.Group;
import javafx.scene.Node;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.apache.commons.lang3.StringUtils;

/// Shows and exports a study's figure, scorecard, runs and methods text.
final class StudyResultsPane extends ExportableTabsPane {
    private final StudyResultsModel model;

    StudyResultsPane(ExportController exporter, StudyResultsModel model, Consumer<Path> runOpener) {
        super("export-study");
        this.model = model;
        addPage(
                "Figure",
                () -> Page.createFigurePage(exporter, "figure", model.figureProperty(), new Group())
                        .withFooter(createOptionsRow()));
        addPage(
                "Scorecard",
                () -> createPage(
                        createScorecardPane(),
                        snapshot -> exporter.export(
                                "scorecard",
                                () -> ReplicationReport.evaluate(snapshot).toTable())));
        addPage(
                "Runs",
                () -> createPage(
                        new StudyRunsPane(model, runOpener),
                        snapshot ->
                                exporter.export("results", () -> ResultTables.buildRunTable(snapshot.listResults()))));
        addPage(
                "Methods",
                () -> createPage(
                        createMethodsPane(),
                        snapshot -> exporter.saveFile(
                                "methods",
                                "txt",
                                "",
                                file -> AtomicFiles.replace(
                                        file, MethodsTextGenerator.generateText(snapshot) + "\n"))));
    }

    private Page createPage(Node content, Consumer<ExperimentSnapshot> exportAction) {
        return new Page(
                content,
                model.displayedSnapshot.map(current -> current.map(snapshot -> () -> exportAction.accept(snapshot))));
    }

    private Node createOptionsRow() {
        CheckBox humanDataCheckBox = LabelFactory.setHelpText(
                ControlFactory.createCheckBox("show-people", Settings.PEOPLE.getLabel(), model.showHumanData),
                Settings.PEOPLE.getHelp());
        LayoutFactory.bindVisibility(
                humanDataCheckBox,
                model.displayedSnapshot.map(current -> current.filter(
                                snapshot -> snapshot.experiment().acceptsSetting(Settings.PEOPLE))
                        .isPresent()));
        ComboBox<IntervalType> intervalBox = ControlFactory.createComboBox(
                "interval",
                List.of(IntervalType.values()),
                intervalType -> StringUtils.capitalize(intervalType.getTitle()),
                model.interval);
        intervalBox.setAccessibleText(Settings.INTERVAL.getLabel());
        HBox optionsRow = LayoutFactory.createRow(
                intervalBox,
                ControlFactory.createCheckBox("show-seeds", Settings.SHOW_SEEDS.getLabel(), model.showSeeds),
                LabelFactory.setHelpText(
                        ControlFactory.createCheckBox(
                                "show-published", Settings.PUBLISHED.getLabel(), model.showPublished),
                        Settings.PUBLISHED.getHelp()),
                humanDataCheckBox);
        optionsRow.getStyleClass().addAll("tools", "compact", "wide");
        return optionsRow;
    }

    private Node createScorecardPane() {
        var cards = new VBox();
        cards.setId("scorecard");
        cards.getStyleClass().addAll("section", "cards");
        model.mapSnapshotAsync(ReplicationReport::evaluate).subscribe(currentReport -> {
            cards.getChildren().clear();
            currentReport.ifPresent(report -> {
                cards.getChildren()
                        .add(LabelFactory.createParagraph("Departures from the paper's protocol: "
                                + (report.deviations().isEmpty() ? "none" : String.join("; ", report.deviations()))
                                + "."));
                report.claims().forEach(claim -> cards.getChildren().add(createClaimCard(claim)));
            });
        });
        return LayoutFactory.createScrollPane(cards);
    }

    private static Node createClaimCard(PaperClaim claim) {
        Label verdictLabel = LabelFactory.createLabel(claim.computeVerdict().getLabel(), "chip");
        verdictLabel.getStyleClass().addAll("verdict", claim.computeVerdict().getKeyword());
        Label statementLabel = LabelFactory.createParagraph(claim.statement());
        statementLabel.getStyleClass().setAll("label", "statement");
        var textColumn = new VBox(
                1,
                statementLabel,
                LabelFactory.createParagraph(
                        StringUtils.capitalize(claim.source()) + ". Criterion: " + claim.criterion() + "."));
        claim.formatEvidence()
                .forEach(line -> textColumn.getChildren().add(LabelFactory.createParagraph(line, "numbers")));
        return new HBox(10, verdictLabel, textColumn);
    }

    private Node createMethodsPane() {
        var textArea = new TextArea();
        textArea.setId("methods");
        textArea.setAccessibleText("Methods");
        textArea.setEditable(false);
        textArea.setWrapText(true);
        textArea.textProperty()
                .bind(model.mapSnapshotAsync(MethodsTextGenerator::generateText)
                        .map(methodsText -> methodsText.orElse("")));
        BorderPane.setMargin(textArea, new Insets(4, 12, 12, 12));
        return textArea;
    }
}
