package capacitylab.chart;

import capacitylab.io.csv.ExportTable;

/// A figure that can be exported as an image or as a table. [FigureLayout] draws it.
public interface Figure {
    /// Returns the panels, legend and caption, in the fonts and colours of `theme`. Each call creates new panels, since
    /// a layout modifies them.
    FigureContent createContent(FigureTheme theme);

    /// Returns the plotted values.
    ExportTable toTable();
}
