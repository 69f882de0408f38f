package capacitylab.figure;

import capacitylab.chart.Figure;
import capacitylab.chart.FigureContent;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.Panel;
import capacitylab.chart.PlotPanel;
import capacitylab.evaluation.InspectionResult;
import capacitylab.io.csv.ExportTable;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.StandardXYBarPainter;
import org.jfree.chart.renderer.xy.XYBarRenderer;
import org.jfree.data.xy.XYBarDataset;
import org.jfree.data.xy.XYSeries;
import org.jfree.data.xy.XYSeriesCollection;

/// A bar chart of each layer's signal-to-noise ratio.
record SignalToNoiseFigure(InspectionResult.SignalNoiseVariances variances, String caption) implements Figure {
    private static final double BAR_WIDTH = 0.6;

    @Override
    public FigureContent createContent(FigureTheme theme) {
        var tickLabels = new TreeMap<Double, String>();
        var bars = new XYSeries("");
        for (InspectionResult.LayerVariances layerVariance : variances.layers()) {
            String labelSuffix =
                    layerVariance.noise() == 0 ? " (no noise)" : layerVariance.signal() <= 0 ? " (no signal)" : "";
            double position = tickLabels.size();
            tickLabels.put(position, layerVariance.layer() + labelSuffix);
            computeDecibels(layerVariance).ifPresent(decibels -> bars.add(position, decibels));
        }
        var renderer = new XYBarRenderer();
        renderer.setBarPainter(new StandardXYBarPainter());
        renderer.setShadowVisible(false);
        renderer.setSeriesPaint(0, theme.getSeriesColour(0));
        XYPlot plot = new PlotPanel(theme, "", "Layer", "Signal to noise (dB)")
                .setTickLabels(tickLabels)
                .setXRange(-0.5, tickLabels.size() - 0.5)
                .addReferenceLine(0)
                .getPlot();
        plot.setDataset(new XYBarDataset(new XYSeriesCollection(bars), BAR_WIDTH));
        plot.setRenderer(renderer);
        return FigureContent.createSinglePanel(
                theme,
                Panel.fromPlot(theme, plot),
                caption + " From two showings of " + variances.images()
                        + " images; at 0 dB signal and noise have equal variance.");
    }

    @Override
    public ExportTable toTable() {
        return new ExportTable(
                List.of("source", "layer", "signal_variance", "noise_variance", "decibels"),
                variances.layers().stream()
                        .map(layerVariance -> List.<Object>of(
                                caption,
                                layerVariance.layer(),
                                layerVariance.signal(),
                                layerVariance.noise(),
                                computeDecibels(layerVariance)
                                        .<Object>map(value -> value)
                                        .orElse("")))
                        .toList());
    }

    private static Optional<Double> computeDecibels(InspectionResult.LayerVariances layerVariance) {
        return layerVariance.signal() > 0 && layerVariance.noise() > 0
                ? Optional.of(10 * Math.log10(layerVariance.signal() / layerVariance.noise()))
                : Optional.empty();
    }
}
