package capacitylab.figure.plot;

import static capacitylab.analysis.query.FakeRunTables.createExperiment;
import static capacitylab.analysis.query.FakeRunTables.createResults;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import capacitylab.analysis.query.Columns;
import capacitylab.analysis.query.FakeRunTables;
import capacitylab.analysis.query.PlotData;
import capacitylab.analysis.query.PlotQuery;
import capacitylab.analysis.query.RunTable;
import capacitylab.chart.FigureChecker;
import capacitylab.chart.FigureTheme;
import java.awt.Color;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlotFigureTest {
    private final BufferedImage image = new BufferedImage(600, 400, BufferedImage.TYPE_INT_ARGB);

    /// Returns runs whose accuracy is 0.8 − 0.2 σ + 0.04 × seed.
    private static List<RunTable.Row> createRows(String... assignments) {
        return FakeRunTables.createRows(
                createResults(createExperiment(assignments), run -> 0.8 - 0.2 * run.getSigma() + 0.04 * run.getSeed()));
    }

    private static PlotSpecification createSpecification(String x) {
        return PlotSpecification.of(PlotQuery.DEFAULT.withX(Optional.of(Columns.getByKey(x))));
    }

    private PlotGeometry drawFigure(PlotFigure figure) {
        return figure.drawOnScreen(image.createGraphics(), new Rectangle2D.Double(0, 0, 600, 400), FigureTheme.LIGHT);
    }

    private static Point2D toPixel(PlotGeometry geometry, double x, double y) {
        return geometry.panels().getFirst().toPixel(new Point2D.Double(x, y));
    }

    private int readRgb(Point2D pixel) {
        return image.getRGB((int) pixel.getX(), (int) pixel.getY());
    }

    @Test
    void meanIsDrawnInItsConditionsColourWhereTheGeometrySays() {
        PlotGeometry geometry = drawFigure(PlotFigure.compute(
                createRows("condition=random-pixels", "sigma=0,1.0,2", "seed=1,2"), createSpecification("sigma")));
        assertThat(readRgb(toPixel(geometry, 1, 66))).isEqualTo(0xFFE69F00);
    }

    @Test
    void logarithmicAxesAreDrawnWhereTheGeometrySays() {
        AxisOptions logarithmic = AxisOptions.AUTOMATIC.withLogarithmic(true);
        PlotGeometry geometry = drawFigure(PlotFigure.compute(
                createRows("sigma=0.02,0.2,2"),
                createSpecification("sigma").withXAxis(logarithmic).withYAxis(logarithmic)));
        Point2D pixel = toPixel(geometry, 0.2, 80);
        assertThat(pixel.getX()).isCloseTo(geometry.panels().getFirst().bounds().getCenterX(), within(0.01));
        assertThat(readRgb(pixel)).isEqualTo(0xFF0072B2);
        assertThat(geometry.panels().getFirst().toData(pixel).distance(0.2, 80)).isLessThan(1e-9);
    }

    @Test
    void hitDescribesTheMeanAndItsInterval() {
        var figure = PlotFigure.compute(createRows("sigma=0,1.0,2", "seed=1,2"), createSpecification("sigma"));
        PlotGeometry geometry = drawFigure(figure);
        assertThat(geometry.findHit(toPixel(geometry, 1.01, 66), 8).map(figure::describeHit))
                .contains("Noise σ = 1\nTraining accuracy: 66.0 %\n2 seeds, range: 64.0 % to 68.0 %");
        assertThat(geometry.findHit(toPixel(geometry, 1, 30), 8)).isEmpty();
    }

    @Test
    void hitOnADotHasOnlyThatRun() {
        PlotGeometry geometry = drawFigure(PlotFigure.compute(
                createRows("sigma=0,1.0,2", "seed=1,2"),
                createSpecification("sigma").withRunsShown(true)));
        assertThat(geometry.findHit(toPixel(geometry, 1, 68), 8)
                        .orElseThrow()
                        .point()
                        .rows())
                .extracting(row -> row.getCell(Columns.SEED).text())
                .containsExactly("2");
    }

    @Test
    void hitInAHeatMapIsTheEnclosingCell() {
        PlotSpecification specification = createSpecification("batch");
        var figure = PlotFigure.compute(
                createRows("sigma=0,1.0,2", "batch=10,20"),
                specification.withQuery(specification.query().withHeatMapRows(Optional.of(Columns.getByKey("sigma")))));
        PlotGeometry geometry = drawFigure(figure);
        assertThat(geometry.findHit(toPixel(geometry, 0.6, 1.6), 8).map(figure::describeHit))
                .contains("Noise σ = 2\nBatch = 20\nTraining accuracy: 44.0 %\nOne run, seed 1");
        assertThat(new Color(readRgb(toPixel(geometry, 0.6, 1.6))).getGreen())
                .isLessThan(new Color(readRgb(toPixel(geometry, 0.6, 0.4))).getGreen());
    }

    @Test
    void onlyASweepOverDecadesIsLogarithmicByDefault() {
        PlotSpecification specification = createSpecification("learningRate");
        assertThat(PlotFigure.compute(createRows("learningRate=0.001,0.01,0.1"), specification)
                        .isXLogarithmic())
                .isTrue();
        assertThat(PlotFigure.compute(createRows("learningRate=0.001,0.05,0.1"), specification)
                        .isXLogarithmic())
                .isFalse();
    }

    @Test
    void captionCountsThePointsThatALogarithmicAxisOmits() {
        assertThat(PlotFigure.compute(
                                createRows("sigma=0,0.1,1"),
                                createSpecification("sigma").withXAxis(AxisOptions.AUTOMATIC.withLogarithmic(true)))
                        .createCaption())
                .contains("Not drawn: 1 point");
    }

    @Test
    void captionHasOnlyTheSharedSettings() {
        assertThat(PlotFigure.compute(
                                createRows("batch=10,20,30", "seed=1,2,3", "activation=sigmoid"),
                                createSpecification("batch"))
                        .createCaption())
                .contains("Natural", "CIFAR-10", "Sigmoid", "mean of 3 seeds")
                .doesNotContainIgnoringCase("batch");
    }

    @Test
    void bottleneckIsDashed() {
        var encoding = new SeriesEncoding(PlotData.compute(
                createRows("sigma=0,1.0,2", "bottleneck=2,none"),
                createSpecification("sigma").query()));
        assertThat(encoding.getStyleCells())
                .extracting(cell -> cell.text() + " " + encoding.getPattern(cell))
                .containsExactly("none SOLID", "2 DASHED");
    }

    @Test
    void tooManyPanelsAreRefusedWithARemedy() {
        PlotSpecification specification = createSpecification("sigma");
        List<RunTable.Row> rows = createRows("batch=10,20,30,40,50", "epochs=1,2,3,4,5", "momentum=0,0.9");
        PlotQuery query =
                specification.query().withColor(Optional.of(Columns.CONDITION)).withStyle(Optional.of(Columns.NETWORK));
        assertThatThrownBy(() -> PlotFigure.compute(rows, specification.withQuery(query)))
                .hasMessageContainingAll("50 panels", "at most 24", "filter");
    }

    @ParameterizedTest
    @CsvSource({"sigma,", "learningRate,", "condition,", "test_accuracy,", "sigma,learningRate"})
    void plotIsLegibleAtBothColumnWidths(String x, String heatMapRows) {
        PlotQuery query = createSpecification(x)
                .query()
                .withHeatMapRows(Optional.ofNullable(heatMapRows).map(Columns::getByKey));
        FigureChecker.assertLegible(PlotFigure.compute(
                createRows(
                        "sigma=0,0.01,0.02",
                        "learningRate=0.001,0.01,0.1",
                        "condition=natural,random-pixels",
                        "seed=1,2"),
                PlotSpecification.of(query)));
    }

    @Test
    void coincidingEndLabelsAreSpreadAroundTheirTarget() {
        assertThat(LineEndLabels.spreadPositions(new double[] {10, 50, 50, 50}, 10, 0, 100))
                .containsExactly(10, 40, 50, 60);
    }

    @Test
    void endLabelsStayWithinThePanel() {
        assertThat(LineEndLabels.spreadPositions(new double[] {0, 0, 100, 100}, 10, 0, 100))
                .containsExactly(0, 10, 90, 100);
    }
}
