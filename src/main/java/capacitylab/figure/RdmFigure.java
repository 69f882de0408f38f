package capacitylab.figure;

import capacitylab.chart.Figure;
import capacitylab.chart.FigureContent;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.LabelledThumbnail;
import capacitylab.chart.LegendBuilder;
import capacitylab.chart.Panel;
import capacitylab.chart.SquarePanel;
import capacitylab.data.LabelledImages;
import capacitylab.io.csv.ExportTable;
import capacitylab.rsa.ClassicalMds;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.StimulusSet;
import java.awt.Graphics2D;
import java.awt.geom.AffineTransform;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jfree.chart.text.TextUtils;
import org.jfree.chart.ui.TextAnchor;

/// A layer's RDM next to the mean reference RDM, either as heat maps or as multidimensional scaling (MDS) embeddings
/// of the stimuli.
public final class RdmFigure implements Figure {
    private static final int THUMBNAIL_PIXELS = 64;

    private final RsaConfig config;
    private final List<Map.Entry<String, Rdm>> rdms;

    /// The embedding of each RDM; empty for heat maps.
    private final List<List<ClassicalMds.EmbeddingPoint>> embeddings;

    /// The stimuli's thumbnails; empty for heat maps.
    private final List<BufferedImage> images;

    private RdmFigure(RsaConfig config, String networkName, Rdm layerRdm, boolean usesMds) {
        this.config = config;
        Rdm reference = config.reference().computeMeanRdm();
        rdms = List.of(
                Map.entry(networkName + ", " + layerRdm.getName(), layerRdm),
                Map.entry(config.formatReferenceTitle(), reference));
        embeddings = usesMds
                ? rdms.stream()
                        .map(entry -> ClassicalMds.computeEmbedding(entry.getValue()))
                        .toList()
                : List.of();
        images = usesMds
                ? createThumbnails(config.stimuli(), THUMBNAIL_PIXELS).stream()
                        .map(thumbnail -> thumbnail.toBufferedImage(1))
                        .toList()
                : List.of();
    }

    /// Returns a figure of `layerRdm` and the mean reference RDM as heat maps.
    public static Figure createHeatMapFigure(RsaConfig config, String networkName, Rdm layerRdm) {
        return new RdmFigure(config, networkName, layerRdm, false);
    }

    /// Returns a figure of `layerRdm` and the mean reference RDM as MDS embeddings.
    public static Figure createMdsFigure(RsaConfig config, String networkName, Rdm layerRdm) {
        return new RdmFigure(config, networkName, layerRdm, true);
    }

    /// Returns a thumbnail for each stimulus, labelled with its name, or with its number and category if it has
    /// none.
    public static List<LabelledThumbnail> createThumbnails(StimulusSet stimuli, int thumbnailSize) {
        LabelledImages images = stimuli.createThumbnails(thumbnailSize);
        return IntStream.range(0, stimuli.getStimulusCount())
                .mapToObj(i -> LabelledThumbnail.readImage(
                        images,
                        i,
                        List.of(
                                stimuli.names().isEmpty()
                                        ? (i + 1) + ". " + stimuli.categories().get(i)
                                        : stimuli.names().get(i))))
                .toList();
    }

    @Override
    public FigureContent createContent(FigureTheme theme) {
        var legend = new LegendBuilder(theme);
        List<String> categories =
                RdmHeatMap.listDistinctCategories(config.stimuli().categories());
        IntStream.range(0, categories.size() > RdmHeatMap.MAX_LEGEND_CATEGORIES ? 0 : categories.size())
                .forEach(categoryIndex -> legend.addPatchEntry(
                        categories.get(categoryIndex), RdmHeatMap.selectCategoryColour(theme, categoryIndex)));
        return new FigureContent(
                IntStream.range(0, rdms.size())
                        .mapToObj(index -> createPanel(theme, index))
                        .toList(),
                rdms.size(),
                legend,
                (embeddings.isEmpty()
                                ? "Each matrix is shaded by its own percentiles, from similar (dark) to dissimilar (light). "
                                : "Classical multidimensional scaling: near images are represented alike. ")
                        + config.formatCaption());
    }

    @Override
    public ExportTable toTable() {
        int stimulusCount = config.stimuli().getStimulusCount();
        IntFunction<Object> stimulusNameFunction = i -> config.stimuli().names().isEmpty()
                ? i + 1
                : config.stimuli().names().get(i);
        if (embeddings.isEmpty()) {
            return new ExportTable(
                    Stream.concat(
                                    Stream.of(""),
                                    IntStream.range(0, stimulusCount)
                                            .mapToObj(stimulusNameFunction)
                                            .map(String::valueOf))
                            .toList(),
                    IntStream.range(0, stimulusCount)
                            .mapToObj(row -> Stream.concat(
                                            Stream.of(stimulusNameFunction.apply(row)),
                                            IntStream.range(0, stimulusCount)
                                                    .<Object>mapToObj(column -> rdms.getFirst()
                                                            .getValue()
                                                            .getValue(row, column)))
                                    .toList())
                            .toList());
        }
        return new ExportTable(
                List.of("rdm", "stimulus", "category", "x", "y"),
                IntStream.range(0, rdms.size() * stimulusCount)
                        .mapToObj(i -> List.of(
                                rdms.get(i / stimulusCount).getKey(),
                                stimulusNameFunction.apply(i % stimulusCount),
                                config.stimuli().categories().get(i % stimulusCount),
                                embeddings
                                        .get(i / stimulusCount)
                                        .get(i % stimulusCount)
                                        .x(),
                                embeddings
                                        .get(i / stimulusCount)
                                        .get(i % stimulusCount)
                                        .y()))
                        .toList());
    }

    private Panel createPanel(FigureTheme theme, int index) {
        String heading = rdms.get(index).getKey();
        if (!embeddings.isEmpty()) {
            return new SquarePanel(
                    heading, (graphics, square) -> drawEmbedding(graphics, theme, embeddings.get(index), square));
        }
        BufferedImage image =
                new RdmHeatMap(rdms.get(index).getValue(), config.stimuli().categories(), theme).upscaleImage(1000);
        return new SquarePanel(heading, (graphics, square) -> drawImage(graphics, image, square))
                .withColourBar(theme, "Dissimilarity (percentile)", 0, 100);
    }

    private void drawEmbedding(
            Graphics2D graphics, FigureTheme theme, List<ClassicalMds.EmbeddingPoint> embedding, Rectangle2D square) {
        DoubleSummaryStatistics xRange =
                embedding.stream().mapToDouble(ClassicalMds.EmbeddingPoint::x).summaryStatistics();
        DoubleSummaryStatistics yRange =
                embedding.stream().mapToDouble(ClassicalMds.EmbeddingPoint::y).summaryStatistics();
        double thumbnailSize = square.getWidth() / Math.max(10, 1.3 * Math.sqrt(embedding.size()));
        double scale = (square.getWidth() - thumbnailSize - theme.getFontSize())
                / Math.max(
                        Double.MIN_NORMAL,
                        Math.max(xRange.getMax() - xRange.getMin(), yRange.getMax() - yRange.getMin()));
        List<String> categories =
                RdmHeatMap.listDistinctCategories(config.stimuli().categories());
        graphics.setStroke(theme.createThinStroke());
        graphics.setColor(theme.getMutedColour());
        graphics.draw(square);
        graphics.setStroke(theme.createLineStroke(false, true));
        for (int i = 0; i < embedding.size(); i++) {
            var frame = new Rectangle2D.Double(
                    square.getCenterX()
                            + scale * (embedding.get(i).x() - (xRange.getMin() + xRange.getMax()) / 2)
                            - thumbnailSize / 2,
                    square.getCenterY()
                            - scale * (embedding.get(i).y() - (yRange.getMin() + yRange.getMax()) / 2)
                            - thumbnailSize / 2,
                    thumbnailSize,
                    thumbnailSize);
            drawImage(graphics, images.get(i), frame);
            graphics.setColor(
                    categories.isEmpty()
                            ? theme.getMutedColour()
                            : RdmHeatMap.selectCategoryColour(
                                    theme,
                                    categories.indexOf(
                                            config.stimuli().categories().get(i))));
            graphics.draw(frame);
            if (!config.stimuli().hasImages()) {
                graphics.setFont(theme.getTinyFont());
                TextUtils.drawAlignedString(
                        String.valueOf(i + 1),
                        graphics,
                        (float) frame.getCenterX(),
                        (float) frame.getCenterY(),
                        TextAnchor.CENTER);
            }
        }
    }

    private static void drawImage(Graphics2D graphics, BufferedImage image, Rectangle2D bounds) {
        double scale = bounds.getWidth() / image.getWidth();
        graphics.drawImage(image, new AffineTransform(scale, 0, 0, scale, bounds.getX(), bounds.getY()), null);
    }
}
