package capacitylab.figure;

import capacitylab.chart.Figure;
import capacitylab.chart.ImageGridFigure;
import capacitylab.chart.LabelledThumbnail;
import capacitylab.evaluation.InspectionResult;
import capacitylab.evaluation.InspectionResult.Tile;
import capacitylab.format.TextFormats;
import capacitylab.run.RunRecord;
import capacitylab.settings.RunSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/// Creates figures from the results of inspecting a network.
public final class InspectionFigures {
    private static final int IMAGES_PER_ROW = 8;

    private InspectionFigures() {}

    /// Returns the figure for `inspectionResult`.
    ///
    /// @param epoch the run's progress at the time of the inspection
    public static Figure createFigure(InspectionResult inspectionResult, RunRecord run, double epoch) {
        RunSettings settings = run.settings();
        String caption = "%s, %s, σ = %s%s, epoch %s. Data: %s, %s."
                .formatted(
                        run.describeNetwork(),
                        settings.getActivation().getTitle(),
                        TextFormats.formatNumber(run.getCurrentSigma()),
                        settings.getBottleneck().isEnabled() ? ", bottleneck " + settings.getBottleneck() : "",
                        TextFormats.formatNumber(Math.round(10 * epoch) / 10.0),
                        run.data().name(),
                        settings.getCondition().getTitle().toLowerCase(Locale.ROOT));
        return switch (inspectionResult) {
            case InspectionResult.ReceptiveFields(String title, List<Tile> tiles) ->
                new ImageGridFigure(
                        caption,
                        ImageGridFigure.splitIntoRows(
                                title + ", with zero shown as grey",
                                tiles.stream()
                                        .map(tile -> LabelledThumbnail.renderWeights(tile.label(), tile.values()))
                                        .toList(),
                                Math.max(IMAGES_PER_ROW, (int) Math.ceil(Math.sqrt(2.0 * tiles.size())))));
            case InspectionResult.FeatureMaps featureMaps ->
                new ImageGridFigure(caption, createFeatureMapRows(featureMaps));
            case InspectionResult.SignalNoiseVariances variances -> new SignalToNoiseFigure(variances, caption);
            case InspectionResult.ConfusionMatrix confusion -> new ConfusionMatrixFigure(confusion, caption);
        };
    }

    /// Returns the rows of feature maps. A unit's noisy map uses the scale of its noiseless map, so that the noise
    /// appears at its true magnitude.
    private static List<ImageGridFigure.Row> createFeatureMapRows(InspectionResult.FeatureMaps featureMaps) {
        var rows = new ArrayList<ImageGridFigure.Row>();
        rows.add(new ImageGridFigure.Row(
                "Image",
                List.of(new LabelledThumbnail(
                        featureMaps.image().label(),
                        ArrayUtils.toPrimitive(featureMaps.image().values().toArray(Float[]::new))))));
        for (List<Tile> tiles : List.of(featureMaps.clean(), featureMaps.noisy())) {
            List<LabelledThumbnail> thumbnails = IntStream.range(0, tiles.size())
                    .mapToObj(i -> createGreyThumbnail(
                            tiles.get(i), featureMaps.clean().get(i)))
                    .toList();
            rows.addAll(ImageGridFigure.splitIntoRows(
                    featureMaps.title() + (rows.size() == 1 ? ", without noise" : ", with the noise of training"),
                    thumbnails,
                    IMAGES_PER_ROW));
        }
        return rows;
    }

    private static LabelledThumbnail createGreyThumbnail(Tile tile, Tile referenceTile) {
        float minValue = Collections.min(referenceTile.values());
        float range = Math.max(1e-6f, Collections.max(referenceTile.values()) - minValue);
        float[] values = new float[3 * tile.values().size()];
        IntStream.range(0, values.length)
                .forEach(i -> values[i] = 0.1f + 0.9f * (tile.values().get(i / 3) - minValue) / range);
        return new LabelledThumbnail(tile.label(), values);
    }
}
