package capacitylab.ui.controls;

import capacitylab.data.Condition;
import capacitylab.human.ProtocolParameter;

/// Tooltips for the controls that do not edit a [capacitylab.settings.Setting]. A setting declares its help text
/// itself.
public final class HelpTexts {
    public static final String WEIGHTS =
            "For frozen and fine-tuned runs: imagenet (ResNet-50), imagenet-resnet-18, objects or a path.";
    public static final String ENGINE =
            "With auto, training uses a GPU that passes its self-check, and otherwise the CPU";

    private HelpTexts() {}

    public static String getHelpText(Condition condition) {
        return switch (condition) {
            case NATURAL ->
                "Images with their true labels. Those of one class have something in common, so a rule can be learned.";
            case SHUFFLED_LABELS ->
                "The same images, with the labels shuffled at random. No rule fits, so each has to be memorised.";
            case RANDOM_PIXELS ->
                "Static with the colours' mean and spread of natural images. It has no structure at all.";
        };
    }

    public static String getHelpText(ProtocolParameter parameter) {
        return switch (parameter) {
            case IMAGES -> "Half belong to each key. They are drawn and assigned anew for each participant";
            case TRAINING_TRIALS -> "Trials with feedback";
            case TEST_TRIALS -> "Trials on the same images without feedback, which show what was learned";
            case FIXATION_MS -> "How long the fixation cross is shown before the image";
            case STIMULUS_MS -> "How long the image is shown, to the nearest frame of the display";
            case FEEDBACK_MS -> "How long Correct or Wrong is shown after a training trial";
            case BLANK_MS -> "The empty screen between two trials";
            case TOO_FAST_MS -> "A faster response gets a warning, and is excluded from the analysis";
            case TOO_SLOW_MS -> "A slower response is excluded from the analysis";
            case BREAK_S ->
                "The maximum length of the breaks: one halfway through the training, and one before the test";
            case SIZE_PX -> "The image's width and height on the screen";
        };
    }
}
