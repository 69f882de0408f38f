package capacitylab.ui.shell;

/// Identifies a top-level view of the main window.
enum ViewId {
    BENCH("_Bench"),
    NETWORK("_Network"),
    IMAGES("_Images"),
    STUDIES("St_udies"),
    RESULTS("R_esults"),
    HUMAN("_Human"),
    BRAIN("Br_ain");

    /// The label of the view's tab. An underscore precedes the mnemonic, which shows the view when pressed with
    /// Alt.
    final String tabLabel;

    ViewId(String tabLabel) {
        this.tabLabel = tabLabel;
    }
}
