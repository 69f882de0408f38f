package capacitylab.ui.results;

import capacitylab.run.RunStatus;
/// A part of the window in which a run of the Results view can be opened.

public enum RunDestination {
    INSIDE("Inside", "Shows the run's filters, receptive fields and feature maps."),
    EVALUATE("Evaluate", "Tests the finished run on other images, or at other noise."),
    BRAIN("Brain", "Compares the finished run's representations with brain data or another network."),
    RUN_AGAIN("Run again", "Loads the run's settings and data, so that you can change them and train.");

    final String label;
    final String helpText;

    RunDestination(String label, String helpText) {
        this.label = label;
        this.helpText = helpText;
    }

    /// Returns whether a run with `status` has what this destination needs.
    boolean acceptsStatus(RunStatus status) {
        return switch (this) {
            case INSIDE -> status != RunStatus.DIVERGED;
            case EVALUATE, BRAIN -> status == RunStatus.FINISHED;
            case RUN_AGAIN -> true;
        };
    }
}
