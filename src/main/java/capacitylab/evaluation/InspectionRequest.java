package capacitylab.evaluation;

import capacitylab.data.DataSplit;

/// Specifies what to inspect in a network.
///
/// @param layer the layer index, for receptive fields and feature maps
/// @param page the index of a page of that layer's units
/// @param image the index of the image in `split`, for feature maps
public record InspectionRequest(InspectionType aspect, int layer, int page, int image, DataSplit split) {
    public static final int UNITS_PER_PAGE = 16;

    /// The kinds of inspection.
    public enum InspectionType {
        FILTERS("Filters"),
        RECEPTIVE_FIELDS("Receptive fields"),
        FEATURE_MAPS("Feature maps"),
        SIGNAL_TO_NOISE("Signal to noise"),
        CONFUSION("Confusion");

        private final String title;

        InspectionType(String title) {
            this.title = title;
        }

        public String getTitle() {
            return title;
        }
    }
}
