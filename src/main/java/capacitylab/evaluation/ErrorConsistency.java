package capacitylab.evaluation;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.random.RandomKey;
import capacitylab.random.UniformGenerator;
import capacitylab.stats.AgreementTable;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Quantile;

/// Cohen's κ on the right and wrong answers of two observers to the same images (Geirhos, Meding and Wichmann, 2020).
///
/// @param lower the lower bound of the 95 % percentile bootstrap interval over images
/// @param upper the upper bound of that interval
/// @param table the counts over all images
public record ErrorConsistency(double kappa, double lower, double upper, int imageCount, AgreementTable table) {
    private static final int RESAMPLE_COUNT = 2000;
    private static final RandomKey BOOTSTRAP_KEY = new RandomKey(1);

    /// Returns the error consistency of two evaluations.
    ///
    /// @throws UserFacingException if their images or labels differ, or κ is undefined
    public static ErrorConsistency compare(EvaluationResult first, EvaluationResult second) {
        return compare(ScoredImages.of(first), ScoredImages.of(second));
    }

    /// Returns the error consistency of two observers, whose images are paired by name.
    ///
    /// @throws UserFacingException if their images or labels differ, or κ is undefined
    public static ErrorConsistency compare(ScoredImages first, ScoredImages second) {
        return compute(first.pairWith(second));
    }

    /// Returns κ of the sum of `imageTables`. The bootstrap resamples whole images, because repeated trials of one
    /// image are not independent. It has a fixed seed, and omits the resamples whose κ is undefined.
    ///
    /// @param imageTables the trials of each image
    /// @throws UserFacingException if κ is undefined
    public static ErrorConsistency compute(List<AgreementTable> imageTables) {
        AgreementTable total = imageTables.stream().reduce(AgreementTable.EMPTY, AgreementTable::plus);
        if (total.countTrials() == 0) {
            throw new UserFacingException(
                    "Error consistency is undefined, because no answer was scored. Use images of the networks' classes");
        }
        if (Double.isNaN(total.computeKappa())) {
            throw new UserFacingException(
                    total.bothRight() > 0
                            ? "Error consistency is undefined, because neither made an error. Use harder images or more noise"
                            : "Error consistency is undefined, because both were always wrong. Use easier images or less noise");
        }
        double[] resampledKappas = IntStream.range(0, RESAMPLE_COUNT)
                .parallel()
                .mapToDouble(index -> resampleImages(
                                imageTables, BOOTSTRAP_KEY.deriveChild(index).createGenerator())
                        .computeKappa())
                .filter(Double::isFinite)
                .toArray();
        double[] bounds =
                Quantile.withDefaults().with(Quantile.EstimationMethod.HF7).evaluate(resampledKappas, 0.025, 0.975);
        return new ErrorConsistency(total.computeKappa(), bounds[0], bounds[1], imageTables.size(), total);
    }

    /// Returns [#describeResult] of the result of `computation`, or the reason why there is no result.
    public static String describeOutcome(Supplier<ErrorConsistency> computation) {
        try {
            return computation.get().describeResult();
        } catch (UserFacingException e) {
            return e.getMessage() + ".";
        }
    }

    /// Returns sentences with κ, its interval, and the observed and expected agreement.
    public String describeResult() {
        if (Math.min(table.computeFirstAccuracy(), table.computeSecondAccuracy()) == 0
                || Math.max(table.computeFirstAccuracy(), table.computeSecondAccuracy()) == 1) {
            return "Error consistency κ = 0 by definition, because one of the two was always right or always wrong.";
        }
        return "Error consistency κ = %s (95 %% interval %s to %s, %s). Agreement is %s, and %s is expected by chance."
                .formatted(
                        TextFormats.formatFixed(kappa, 3),
                        TextFormats.formatFixed(lower, 3),
                        TextFormats.formatFixed(upper, 3),
                        TextFormats.formatQuantity(imageCount, "image"),
                        TextFormats.formatPercent(table.computeObservedAgreement()),
                        TextFormats.formatPercent(table.computeExpectedAgreement()));
    }

    private static AgreementTable resampleImages(List<AgreementTable> imageTables, UniformGenerator random) {
        AgreementTable sum = AgreementTable.EMPTY;
        for (int i = 0; i < imageTables.size(); i++) {
            sum = sum.plus(imageTables.get(random.nextInt(imageTables.size())));
        }
        return sum;
    }
}
