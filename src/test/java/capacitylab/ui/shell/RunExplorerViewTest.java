package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import capacitylab.analysis.query.FakeRunTables;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunTable;
import capacitylab.chart.FigureStyle;
import capacitylab.experiment.Experiment;
import capacitylab.figure.plot.PlotSpecification;
import capacitylab.figure.plot.SavedFigure;
import capacitylab.figure.plot.SavedPlot;
import capacitylab.settings.RunSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javafx.event.ActionEvent;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunExplorerViewTest extends WindowTest {
    private static final double POINTS_PER_MILLIMETRE = 72 / 25.4;

    /// Returns an accuracy that falls with shuffling and noise. Averaged over the five fractions and five seeds, the
    /// classroom network has 53 % at σ = 0, and the other network 3 + 6 = 9 points more.
    private static double computeAccuracy(RunSettings run) {
        double advantage = run.getNetwork().name().equals("classroom") ? 0 : 0.06 + 0.01 * run.getSeed();
        return 0.7 - 0.4 * run.getShuffledFraction() - 0.2 * run.getSigma() + 0.01 * run.getSeed() + advantage;
    }

    @Test
    void filteredRunsBecomeTagsAndFigureThatOutlastRestart() throws IOException {
        FakeRunTables.writeExperiment(
                home.resolve("studies/sweep"),
                FakeRunTables.createExperiment(
                        "network=classroom,small-alexnet",
                        "condition=shuffled-labels",
                        "shuffledShare=0,0.25,0.5,0.75,1",
                        "sigma=0,0.5",
                        "seed=1,2,3,4,5"),
                RunExplorerViewTest::computeAccuracy);
        pressButton("R_esults");
        waitForText("#results-count", "100 runs");

        submitText("#results-search", "sigma=0");
        waitForText("#results-count", "50 of 100 runs");
        fireButton("#results-select-all");
        submitText("#results-tag", "paper");

        pressButton("Plot");
        chooseMenuItem("#plot-x", "Labels shuffled");
        chooseMenuItem("#plot-color", "Network");
        addPlotToFigure("Test accuracy", "a");
        addPlotToFigure("Training accuracy", "b");

        pressButton("Compare");
        chooseMenuItem("#compare-by", "Network");
        chooseMenuItem("#compare-metric", "Test accuracy");
        chooseMenuItem("#compare-remedy-shuffledShare", "Average over it");
        waitForText("#compare-sentence", "Test accuracy was 53.0 %");
        // The seeds' differences are 7 to 11 points, so t = 9 / (sqrt(2.5) / sqrt(5)).
        assertThat(getLabelText("#compare-sentence"))
                .contains("with classroom and 62.0 %", "-9.0 percentage points", "paired t(4) = -12.73");

        pressButton("Figures");
        submitText("#figure-name", "Shuffling");
        waitForText("#figure-choice", "Shuffling");
        fireButton("#figure-export");
        pressButton("#export-preset-single-column");
        pressButton("#export-format-pdf");
        fireButton("#export-save");
        waitUntil(() -> Files.exists(home.resolve("Shuffling.pdf")));
        assertTwoPanelPdf(home.resolve("Shuffling.pdf"));

        restartWindow();
        pressButton("R_esults");
        submitText("#results-search", "tags=paper");
        waitForText("#results-count", "50 of 100 runs");
        pressButton("Figures");
        waitForText("#figure-choice", "Shuffling");
        waitUntil(() -> !lookup("#figure-export").query().isDisabled());
        assertThat(lookup(".figure-panel").queryAll()).hasSize(2);
    }

    @Test
    void openedPngIsDrawnOnceItsRunsAreFound(@TempDir Path colleagueDirectory) {
        Experiment experiment = FakeRunTables.createExperiment("sigma=0,0.5,1", "seed=1,2");
        List<RunTable.Row> rows = FakeRunTables.createRows(FakeRunTables.createResults(experiment, _ -> 0.5));
        Path png = home.resolve("noise.png");
        var plot = SavedPlot.of(PlotSpecification.of(PlotQuery.DEFAULT), rows);
        SavedFigure.of(List.of(plot), FigureStyle.DEFAULT.withDpi(72)).export(rows, png);

        interact(() -> mainWindow.openFiles(png));
        waitForText("#figure-message", "6 cannot be found");
        selectedPath = FakeRunTables.writeExperiment(colleagueDirectory.resolve("sweep"), experiment, _ -> 0.5);
        fireButton("#figure-open-runs");
        waitUntil(() -> !lookup("#figure-export").query().isDisabled());

        fireButton("#figure-show-a");
        waitUntil(() -> lookup("#plot").query().getAccessibleText().startsWith("Training accuracy against Noise σ"));
    }

    private void addPlotToFigure(String metricLabel, String expectedLetter) {
        chooseMenuItem("#plot-y", metricLabel);
        waitUntil(() -> lookup("#plot").query().getAccessibleText().startsWith(metricLabel));
        fireButton("#plot-add");
        waitForText("#notice", "as panel " + expectedLetter);
    }

    private static void assertTwoPanelPdf(Path file) throws IOException {
        try (PDDocument document = Loader.loadPDF(file.toFile())) {
            List<PDFont> fonts = new ArrayList<>();
            var stripper = new PDFTextStripper() {
                @Override
                protected void processTextPosition(TextPosition position) {
                    fonts.add(position.getFont());
                    super.processTextPosition(position);
                }
            };
            String text = stripper.getText(document);
            assertThat(document.getNumberOfPages()).isOne();
            assertThat(document.getPage(0).getMediaBox().getWidth() / POINTS_PER_MILLIMETRE)
                    .isCloseTo(85, within(0.01));
            assertThat(text.replaceAll("\\s", ""))
                    .contains("Testaccuracy", "Trainingaccuracy", "Labelsshuffled", "classroom", "small-alexnet");
            assertThat(text.lines().map(String::strip)).contains("a", "b");
            assertThat(fonts).isNotEmpty().allMatch(PDFont::isEmbedded);
        }
    }

    private void chooseMenuItem(String selector, String text) {
        waitUntil(() -> lookup(selector).tryQueryAs(MenuButton.class).stream()
                .flatMap(menu -> menu.getItems().stream())
                .filter(item -> text.equals(item.getText()))
                .findFirst()
                .map(item -> {
                    item.fire();
                    return true;
                })
                .orElse(false));
    }

    /// Fires the button that has this ID or text, as soon as it exists.
    private void pressButton(String query) {
        waitUntil(() -> lookup(query)
                .match(node -> node instanceof ButtonBase)
                .tryQueryAs(ButtonBase.class)
                .map(button -> {
                    button.fire();
                    return true;
                })
                .orElse(false));
    }

    private void submitText(String selector, String text) {
        waitUntil(() ->
                lookup(selector).tryQuery().filter(node -> !node.isDisabled()).isPresent());
        setFieldText(selector, text);
        interact(() -> lookup(selector).query().fireEvent(new ActionEvent()));
    }

    private void waitForText(String selector, String expectedText) {
        waitUntil(() -> lookup(selector)
                .tryQueryAs(Labeled.class)
                .filter(label -> label.getText().contains(expectedText))
                .isPresent());
    }
}
