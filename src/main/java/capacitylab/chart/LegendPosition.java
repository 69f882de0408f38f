package capacitylab.chart;

import capacitylab.format.KeywordEnum;

/// The position of a figure's legend, relative to its panels.
public enum LegendPosition implements KeywordEnum {
    BELOW,
    ABOVE,
    RIGHT,
    HIDDEN
}
