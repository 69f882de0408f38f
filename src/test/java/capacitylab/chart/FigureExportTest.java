package capacitylab.chart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import capacitylab.io.csv.ExportTable;
import com.drew.imaging.ImageMetadataReader;
import com.drew.metadata.exif.ExifIFD0Directory;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.apache.pdfbox.Loader;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.text.PDFTextStripper;
import org.apache.pdfbox.text.TextPosition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.w3c.dom.Element;

class FigureExportTest {
    private static final FigureStyle COLUMN =
            FigurePreset.SINGLE_COLUMN.applyTo(FigureStyle.DEFAULT).withDpi(100);
    private static final Figure FIGURE = new LinesFigure(2, "value");

    @TempDir
    Path directory;

    /// Panels with markers at (0, 0) and (10, 100), which are the corners of the axes.
    private record LinesFigure(int panelCount, String columnName) implements Figure {
        @Override
        public FigureContent createContent(FigureTheme theme) {
            List<Panel> panels = IntStream.range(0, panelCount)
                    .mapToObj(index -> {
                        var panel = new PlotPanel(theme, "Panel " + index, "Noise σ", "Accuracy");
                        int series = panel.addLine(
                                List.of(new Point2D.Double(0, 0), new Point2D.Double(10, 100)),
                                theme.getSeriesColour(0),
                                theme.createThinStroke(),
                                true,
                                "");
                        panel.getRenderer().setSeriesLinesVisible(series, false);
                        panel.getPlot().getDomainAxis().setRange(0, 10);
                        panel.getPlot().getRangeAxis().setRange(0, 100);
                        return Panel.fromPlot(theme, panel.getPlot());
                    })
                    .toList();
            return new FigureContent(panels, 2, new LegendBuilder(theme).addChanceEntry(), "Mean ± 2 × SD.");
        }

        @Override
        public ExportTable toTable() {
            return new ExportTable(List.of("x", columnName), List.of(List.of(10, 100)));
        }
    }

    private Path saveFigure(FigureStyle style, String fileName) {
        Path file = directory.resolve(fileName);
        ExportFormat.fromFile(file).saveFigure(FIGURE, style, file);
        return file;
    }

    private static List<String> listStrings(Figure figure, FigureStyle style) {
        return FigureChecker.listTexts(figure, style).stream()
                .map(FigureChecker.DrawnText::text)
                .toList();
    }

    private static Rectangle2D findBounds(FigureStyle style, String string) {
        return FigureChecker.listTexts(FIGURE, style).stream()
                .filter(text -> text.text().equals(string))
                .findFirst()
                .orElseThrow()
                .outline()
                .getBounds2D();
    }

    @ParameterizedTest
    @EnumSource(FontFamily.class)
    void pdfHasTextInEmbeddedFontsAtTrueSize(FontFamily family) throws IOException {
        FigureStyle style = COLUMN.withFont(family, 8).withTitle("Łódź Ж").withCaption(CaptionMode.ON_FIGURE);
        try (PDDocument document = Loader.loadPDF(saveFigure(style, "a.pdf").toFile())) {
            assertThat(document.getPage(0).getMediaBox().getWidth()).isCloseTo(85 / 25.4f * 72, within(0.01f));
            String text = new PDFTextStripper() {
                @Override
                protected void processTextPosition(TextPosition position) {
                    assertThat(position.getFont().isEmbedded()).isTrue();
                    assertThat(position.getFontSizeInPt()).isBetween(7f, 10f);
                    super.processTextPosition(position);
                }
            }.getText(document);
            assertThat(text).contains("Łódź Ж", "Noise σ", "Mean ± 2 × SD.");
        }
    }

    @Test
    void pdfAcceptsCharactersThatBundledFontLacks() throws IOException {
        try (PDDocument document =
                Loader.loadPDF(saveFigure(COLUMN.withTitle("猫 🐈"), "a.pdf").toFile())) {
            assertThat(new PDFTextStripper().getText(document)).contains("Noise σ");
        }
    }

    @Test
    void svgKeepsMarkupInTitleAsText() throws Exception {
        Element svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(saveFigure(COLUMN.withTitle("<b>R&D\u0001"), "a.svg").toFile())
                .getDocumentElement();
        assertThat(svg.getTextContent()).contains("<b>R&D");
    }

    @Test
    void tiffRecordsResolution() throws Exception {
        var tags = ImageMetadataReader.readMetadata(
                        saveFigure(COLUMN.withWidth(127), "a.TIF").toFile())
                .getFirstDirectoryOfType(ExifIFD0Directory.class);
        assertThat(List.of(
                        tags.getInt(ExifIFD0Directory.TAG_IMAGE_WIDTH),
                        tags.getInt(ExifIFD0Directory.TAG_X_RESOLUTION),
                        tags.getInt(ExifIFD0Directory.TAG_Y_RESOLUTION),
                        tags.getInt(ExifIFD0Directory.TAG_RESOLUTION_UNIT)))
                .containsExactly(500, 100, 100, 2);
    }

    @Test
    void unknownExtensionIsRejected() {
        assertThatThrownBy(() -> ExportFormat.fromFile(Path.of("a.jpg")))
                .hasMessageContaining("png, pdf, svg, tiff, csv");
    }

    @Test
    void styleReopensFromPng() {
        FigureStyle style = COLUMN.withTitle("σ")
                .withHeight(Optional.of(120.5))
                .withPalette(Palette.MUTED)
                .withAxes(new AxisStyle("x", Optional.of(-1.5), Optional.empty()), AxisStyle.AUTOMATIC);
        assertThat(FigureWithMetadata.readStyle(saveFigure(style, "a.png"))).contains(style);
    }

    @Test
    void captionCanGoToTextFileInsteadOfFigure() {
        assertThat(saveFigure(COLUMN.withCaption(CaptionMode.TEXT_FILE), "a.svg"))
                .content()
                .doesNotContain("Mean");
        assertThat(directory.resolve("a.caption.txt")).hasContent("Mean ± 2 × SD.");
    }

    @ParameterizedTest
    @CsvSource({"85, true", "180, false"})
    void panelsAreStackedOnlyOnNarrowPage(double width, boolean isStacked) {
        FigureStyle style = COLUMN.withWidth(width);
        assertThat(findBounds(style, "Panel 1").getY()
                        > findBounds(style, "Panel 0").getMaxY())
                .isEqualTo(isStacked);
    }

    @Test
    void axisStyleReplacesLabelAndRange() {
        FigureStyle style =
                COLUMN.withAxes(AxisStyle.AUTOMATIC, new AxisStyle("Score", Optional.of(200.0), Optional.of(300.0)));
        assertThat(listStrings(FIGURE, style)).contains("Score", "200", "300").doesNotContain("Accuracy", "100");
    }

    @Test
    void limitBeyondDataIsRejected() {
        FigureStyle style =
                COLUMN.withAxes(new AxisStyle("", Optional.of(11.0), Optional.empty()), AxisStyle.AUTOMATIC);
        assertThatThrownBy(() -> new FigureLayout(FIGURE, style)).hasMessageContaining("x-axis excludes all the data");
    }

    @Test
    void pageThatIsTooShortIsRejected() {
        assertThatThrownBy(() -> new FigureLayout(FIGURE, COLUMN.withHeight(Optional.of(30.0))))
                .hasMessageContaining("needs a height of at least");
    }

    @ParameterizedTest
    @EnumSource(LegendPosition.class)
    void longTitleAndLabelsWrap(LegendPosition position) {
        var axis = new AxisStyle("long label ".repeat(8), Optional.empty(), Optional.empty());
        FigureStyle style =
                COLUMN.withTitle("x".repeat(150)).withAxes(axis, axis).withLegend(position);
        assertThat(FigureChecker.listProblems(FIGURE, style)).isEmpty();
    }

    @Test
    void checkerReportsSmallText() {
        assertThat(FigureChecker.listProblems(FIGURE, COLUMN.withFont(FontFamily.SANS, 6)))
                .contains("'Chance' has 6.0 points");
    }

    /// Compares the markers at the corners of the axes with the same markers inside wider axes.
    @Test
    void markerAtAxisLimitIsDrawnWhole() {
        var wideAxis = new AxisStyle("", Optional.of(-50.0), Optional.of(150.0));
        FigureStyle style = COLUMN.withDpi(200).withPalette(Palette.BRIGHT);
        assertThat(countMarkerPixels(style))
                .isGreaterThan((long) (0.8 * countMarkerPixels(style.withAxes(wideAxis, wideAxis))));
    }

    private static long countMarkerPixels(FigureStyle style) {
        BufferedImage image = new FigureLayout(FIGURE, style).renderImage();
        return Arrays.stream(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()))
                .filter(argb -> argb == 0xFF4477AA)
                .count();
    }

    @Test
    void compositeLettersItsPartsAndSharesEqualLegends() {
        List<String> strings = listStrings(new CompositeFigure(List.of(FIGURE, FIGURE)), FigureStyle.DEFAULT);
        assertThat(strings).containsOnlyOnce("a", "b", "Chance").doesNotContain("c");
    }

    @Test
    void compositeTableAlignsColumnsByName() {
        ExportTable table = new CompositeFigure(List.of(FIGURE, new LinesFigure(1, "loss"))).toTable();
        assertThat(table)
                .isEqualTo(new ExportTable(
                        List.of("part", "x", "value", "loss"),
                        List.of(List.of("a", 10, 100, ""), List.of("b", 10, "", 100))));
    }
}
