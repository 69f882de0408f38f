package capacitylab.rsa;

import capacitylab.error.UserFacingException;
import capacitylab.format.KeywordEnum;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;

/// The settings of a bootstrap. Equal settings draw the same resamples, whatever the number of threads.
public record BootstrapConfig(Factor factor, int resampleCount, long seed) {
    public static final int DEFAULT_RESAMPLE_COUNT = 1000;
    public static final long DEFAULT_SEED = 1;

    private static final int MIN_RESAMPLE_COUNT = 20;
    private static final int MAX_RESAMPLE_COUNT = 100_000;

    /// What is resampled, and therefore what the results generalise to.
    public enum Factor implements KeywordEnum {
        SUBJECTS("subjects", "eval_bootstrap_rdm"),
        STIMULI("stimuli", "eval_bootstrap_pattern"),
        BOTH("subjects and stimuli", "eval_dual_bootstrap");

        private final String title;
        private final String rsatoolboxFunction;

        Factor(String title, String rsatoolboxFunction) {
            this.title = title;
            this.rsatoolboxFunction = rsatoolboxFunction;
        }

        /// Returns the resampled factors as a noun phrase.
        @Override
        public String getTitle() {
            return title;
        }
    }

    public BootstrapConfig {
        Ranges.requireRange("resamples", resampleCount, MIN_RESAMPLE_COUNT, MAX_RESAMPLE_COUNT);
    }

    /// Throws a [UserFacingException] if `factor` includes the subjects and `subjectCount` is 1.
    void requireSubjects(int subjectCount) {
        if (factor != Factor.STIMULI && subjectCount < 2) {
            throw new UserFacingException(
                    "A bootstrap over subjects needs at least two, but the reference has one RDM. Bootstrap over stimuli instead");
        }
    }

    /// Returns a sentence that describes the intervals, for a caption or a paper's methods section.
    public String describeMethod() {
        return "The 95 %% confidence intervals are t intervals from %s bootstrap resamples of the %s (seed %d), as in rsatoolbox's %s."
                .formatted(TextFormats.formatCount(resampleCount), factor.title, seed, factor.rsatoolboxFunction);
    }
}
