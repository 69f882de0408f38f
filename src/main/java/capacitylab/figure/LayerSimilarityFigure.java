package capacitylab.figure;

import capacitylab.analysis.rsa.LayerBootstrap.LayerKey;
import capacitylab.analysis.rsa.LayerScores;
import capacitylab.analysis.rsa.LayerSignificanceTests;
import capacitylab.analysis.rsa.LayerwiseRsaResult;
import capacitylab.analysis.rsa.RsaTableBuilder;
import capacitylab.chart.FigureTheme;
import capacitylab.chart.IntervalPlotFigure;
import capacitylab.chart.IntervalPlotPanel;
import capacitylab.chart.LegendBuilder;
import capacitylab.chart.PlotPanel;
import capacitylab.chart.PlotSeries;
import capacitylab.io.csv.ExportTable;
import capacitylab.rsa.LayerRdm;
import capacitylab.rsa.RdmScorer;
import capacitylab.stats.IntervalType;
import capacitylab.stats.SampleAtX;
import java.awt.Color;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jfree.chart.annotations.XYTextAnnotation;
import org.jfree.chart.plot.IntervalMarker;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.ui.Layer;
import org.jfree.data.Range;

/// Each layer's similarity to the reference, as in Figure 2 of Mehrer et al. (2017). If the networks differ in depth,
/// the x-axis is the relative depth.
public final class LayerSimilarityFigure extends IntervalPlotFigure {
    /// The colours of the networks after the first two, from Okabe and Ito's colour-blind-safe palette.
    private static final List<Color> FURTHER_COLOURS = List.of(
            new Color(0xD55E00), new Color(0x009E73), new Color(0xCC79A7), new Color(0xE69F00), new Color(0x56B4E9));

    /// The height of one row of significance markers, as a fraction of the data's range.
    private static final double MARKER_ROW_HEIGHT = 0.06;

    private static final int MAX_TICK_LABEL_LENGTH = 24;

    private final LayerwiseRsaResult rsaResult;

    public LayerSimilarityFigure(LayerwiseRsaResult rsaResult) {
        super(IntervalType.CONFIDENCE, describeReplicates(rsaResult));
        this.rsaResult = rsaResult;
    }

    @Override
    protected List<IntervalPlotPanel> createPanels() {
        var panel = new IntervalPlotPanel(createAxes(), interval, false, 1);
        for (int index = rsaResult.networkScores().size() - 1; index >= 0; index--) {
            addNetwork(panel, index);
        }
        panel.reverseSeriesOrder();
        XYPlot plot = panel.getPlotPanel().getPlot();
        rsaResult
                .pixelScores()
                .ifPresent(pixelScores -> panel.getPlotPanel().addReferenceLine(pixelScores.computeMean()));
        rsaResult
                .noiseCeiling()
                .ifPresent(ceiling -> plot.addRangeMarker(
                        new IntervalMarker(
                                ceiling.lower(),
                                ceiling.upper(),
                                theme.getGridColour(),
                                theme.createThinStroke(),
                                null,
                                null,
                                1),
                        Layer.BACKGROUND));
        Range yRange = Range.expandToInclude(
                Range.expandToInclude(
                        Range.expandToInclude(plot.getRangeAxis().getRange(), 0),
                        rsaResult
                                .noiseCeiling()
                                .map(RdmScorer.NoiseCeiling::upper)
                                .orElse(0.0)),
                rsaResult.pixelScores().map(SampleAtX::computeMean).orElse(0.0));
        addSignificanceMarkers(plot, yRange);
        return List.of(panel);
    }

    private PlotPanel createAxes() {
        String yLabel = rsaResult.config().method().getTitle();
        if (rsaResult.hasDifferentDepths()) {
            return new PlotPanel(theme, "", "Relative depth, from the first layer (0) to the last (1)", yLabel)
                    .setXRange(0, 1);
        }
        List<List<String>> layerNames = rsaResult.networkScores().stream()
                .map(scores -> scores.layers().stream().map(LayerRdm::layerName).toList())
                .distinct()
                .toList();
        var tickLabels = new TreeMap<Double, String>();
        for (int index = 0; index < layerNames.getFirst().size(); index++) {
            // The label of a built-in layer starts with its number, and omits its size.
            String name = layerNames.getFirst().get(index).replaceFirst("^(\\d+\\. .*?[a-z]) \\d.*", "$1");
            tickLabels.put(
                    (double) index,
                    layerNames.size() == 1
                            ? StringUtils.abbreviateMiddle(name, "…", MAX_TICK_LABEL_LENGTH)
                            : String.valueOf(index + 1));
        }
        return new PlotPanel(theme, "", "Layer", yLabel).setTickLabels(tickLabels);
    }

    private void addNetwork(IntervalPlotPanel panel, int networkIndex) {
        LayerScores scores = rsaResult.networkScores().get(networkIndex);
        var bounds = new LinkedHashMap<SampleAtX, Optional<IntervalType.Bounds>>();
        for (SampleAtX score : scores.computeSubjectMeans()) {
            var layer = new LayerKey(networkIndex, (int) score.x());
            bounds.put(
                    new SampleAtX(computeX(layer), score.values()),
                    rsaResult
                            .bootstrap()
                            .map(bootstrap -> bootstrap.summariseLayer(layer))
                            .map(summary -> new IntervalType.Bounds(summary.low(), summary.high()))
                            .or(() -> interval.computeBounds(score)));
        }
        panel.addSeries(
                new PlotSeries(
                        scores.name(),
                        selectColour(networkIndex),
                        "",
                        isMuted(networkIndex) ? PlotSeries.Style.DASHED : PlotSeries.Style.SOLID,
                        List.copyOf(bounds.keySet())),
                point -> bounds.getOrDefault(point, Optional.empty()));
    }

    /// Adds one row of markers above `yRange` for each network that differs from the first, and sets the y-axis.
    private void addSignificanceMarkers(XYPlot plot, Range yRange) {
        List<LayerSignificanceTests.Result> tests = rsaResult.tests().results().stream()
                .filter(test -> test.first().networkIndex() == 0 && test.isSignificant())
                .toList();
        List<Integer> rows = tests.stream()
                .map(test -> test.second().networkIndex())
                .distinct()
                .toList();
        double rowHeight = MARKER_ROW_HEIGHT * Math.max(0.01, yRange.getLength());
        double top = yRange.getUpperBound() + (Math.max(1, rows.size()) + 0.5) * rowHeight;
        plot.getRangeAxis().setRange(yRange.getLowerBound(), top);
        for (LayerSignificanceTests.Result test : tests) {
            int networkIndex = test.second().networkIndex();
            var marker = new XYTextAnnotation(
                    test.scope().marker, computeX(test.second()), top - (rows.indexOf(networkIndex) + 0.8) * rowHeight);
            marker.setFont(theme.getBoldFont());
            marker.setPaint(selectColour(networkIndex));
            plot.addAnnotation(marker);
        }
    }

    private double computeX(LayerKey layer) {
        return rsaResult.hasDifferentDepths()
                ? rsaResult.networkScores().get(layer.networkIndex()).computeRelativeDepth(layer.layerIndex())
                : layer.layerIndex();
    }

    /// Returns whether the network is an untrained copy that takes no part in the tests.
    private boolean isMuted(int networkIndex) {
        return networkIndex > 1 && rsaResult.networkScores().get(networkIndex).isBaseline();
    }

    private Color selectColour(int networkIndex) {
        if (networkIndex < 2) {
            return networkIndex == 0 ? theme.getSeriesColour(0) : theme.selectColour(theme.getTextColour(), 1);
        }
        return isMuted(networkIndex)
                ? theme.getMutedColour()
                : theme.selectColour(
                        FigureTheme.darkenColour(
                                FURTHER_COLOURS.get((networkIndex - 2) % FURTHER_COLOURS.size()),
                                (networkIndex - 2) / FURTHER_COLOURS.size()),
                        networkIndex);
    }

    private static String describeReplicates(LayerwiseRsaResult rsaResult) {
        return rsaResult
                .config()
                .bootstrap()
                .map(bootstrap -> bootstrap.factor().getTitle())
                .orElse("subjects");
    }

    @Override
    protected void addExtraLegendEntries(LegendBuilder legend) {
        if (rsaResult.bootstrap().isPresent()
                && rsaResult.config().reference().subjects().size() == 1) {
            legend.addPatchEntry(
                    interval.getTitle() + " over " + describeReplicates(rsaResult),
                    FigureTheme.applyOpacity(theme.getMutedColour(), 2 * FigureTheme.BAND_OPACITY));
        }
        rsaResult
                .pixelScores()
                .ifPresent(_ -> legend.addLineEntry("Pixels", theme.getMutedColour(), theme.createDottedStroke()));
        rsaResult.noiseCeiling().ifPresent(_ -> legend.addPatchEntry("Noise ceiling", theme.getGridColour()));
    }

    @Override
    protected String createCaption() {
        return rsaResult.config().formatCaption() + " "
                + rsaResult
                        .config()
                        .bootstrap()
                        .map(bootstrap -> bootstrap.describeMethod() + " ")
                        .orElse("") + rsaResult.tests().description()
                + rsaResult.notes().stream().limit(3).map(note -> " " + note).collect(Collectors.joining());
    }

    @Override
    public ExportTable toTable() {
        return RsaTableBuilder.createTable(rsaResult);
    }
}
