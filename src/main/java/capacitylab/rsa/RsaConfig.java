package capacitylab.rsa;

import capacitylab.format.TextFormats;
import java.util.Optional;

/// The settings with which networks are compared with reference RDMs.
///
/// @param drawCount the number of noise draws over which responses are averaged; 0 disables noise
/// @param bootstrap empty for intervals and tests over subjects without resampling
public record RsaConfig(
        StimulusSet stimuli,
        ReferenceRdms reference,
        DistanceMetric metric,
        CorrelationMethod method,
        int drawCount,
        Optional<BootstrapConfig> bootstrap) {
    public RsaConfig {
        stimuli = stimuli.withPixelCache();
        reference = reference.alignTo(stimuli);
        int subjectCount = reference.subjects().size();
        bootstrap.ifPresent(config -> config.requireSubjects(subjectCount));
    }

    /// Creates settings without a bootstrap.
    public RsaConfig(
            StimulusSet stimuli,
            ReferenceRdms reference,
            DistanceMetric metric,
            CorrelationMethod method,
            int drawCount) {
        this(stimuli, reference, metric, method, drawCount, Optional.empty());
    }

    /// Returns these settings with `newBootstrap`.
    ///
    /// @throws capacitylab.error.UserFacingException if it resamples a single subject
    public RsaConfig withBootstrap(Optional<BootstrapConfig> newBootstrap) {
        return new RsaConfig(stimuli, reference, metric, method, drawCount, newBootstrap);
    }

    public RsaConfig withDrawCount(int newDrawCount) {
        return new RsaConfig(stimuli, reference, metric, method, newDrawCount, bootstrap);
    }

    /// Returns the stimuli that an external model is matched with: the images if they are named, and otherwise
    /// those of the reference. Both are in the same order.
    public StimulusList selectStimulusList() {
        StimulusList referenceStimuli = reference.subjects().getFirst().getStimulusList();
        return stimuli.hasImages()
                        && (!stimuli.names().isEmpty()
                                || referenceStimuli.names().isEmpty())
                ? stimuli.getStimulusList()
                : new StimulusList(
                        reference.name(),
                        referenceStimuli.count(),
                        referenceStimuli.names(),
                        referenceStimuli.hasOrder());
    }

    /// Returns a phrase that states the number of noise draws, or that noise is disabled.
    public String describeNoise() {
        return drawCount == 0
                ? "noise off"
                : "responses averaged over " + TextFormats.formatQuantity(drawCount, "draw") + " of noise";
    }

    /// Returns a sentence that states these settings, with the names of the reference's and the stimuli's files.
    public String describeWithSources() {
        return formatSentence(reference.getTitle(), " (" + stimuli.name() + ")");
    }

    /// Returns a sentence that states these settings, for a figure caption. It names no file.
    public String formatCaption() {
        return formatSentence("the reference (" + describeReference() + ")", "");
    }

    /// Returns the reference's title for a figure, which names no file.
    public String formatReferenceTitle() {
        return "Reference (" + describeReference() + ")";
    }

    private String describeReference() {
        return reference.isMeasured()
                ? TextFormats.formatQuantity(reference.subjects().size(), "subject")
                : "a model, not brain data";
    }

    private String formatSentence(String referenceText, String stimulusSuffix) {
        return "Against %s, on %s stimuli%s; %s, %s."
                .formatted(
                        referenceText,
                        TextFormats.formatCount(stimuli.getStimulusCount()),
                        stimulusSuffix,
                        metric.getTitle(),
                        describeNoise());
    }
}
