package capacitylab.analysis.replication;

import capacitylab.format.KeywordEnum;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/// A claim of the paper, with the checks that a study's runs provide for it.
///
/// @param source the section or figure of the paper that makes the claim
/// @param criterion the condition that must hold in every check whose preconditions hold
/// @param reasonIfEmpty why the claim is not tested if `checks` is empty
public record PaperClaim(String statement, String source, String criterion, String reasonIfEmpty, List<Check> checks) {
    private static final int MAX_LISTED_CHECKS = 8;

    /// The result of testing a claim.
    public enum Verdict implements KeywordEnum {
        REPRODUCED,
        NOT_REPRODUCED,
        NOT_TESTED;

        public String getLabel() {
            return getKeyword().replace('-', ' ');
        }
    }

    /// One comparison of measurements with a claim's criterion.
    ///
    /// @param failedPrecondition why the comparison is not evidence about the claim, regardless of `holds`
    public record Check(String measurements, boolean holds, Optional<String> failedPrecondition) {
        /// Returns this check with `failure` as its failed precondition, unless it already has one.
        Check withPrecondition(Optional<String> failure) {
            return new Check(measurements, holds, failedPrecondition.or(() -> failure));
        }

        /// Returns this check with `reason` as its failed precondition, unless `satisfied` is true or it
        /// already has one.
        Check withPrecondition(boolean satisfied, String reason) {
            return withPrecondition(Optional.of(reason).filter(_ -> !satisfied));
        }

        private boolean isFailure() {
            return failedPrecondition.isEmpty() && !holds;
        }

        private String formatResult() {
            return measurements
                    + failedPrecondition
                            .map(reason -> " (not tested: " + reason + ")")
                            .orElse(holds ? "" : " (fails)");
        }
    }

    /// Returns `NOT_TESTED` if no check meets its preconditions, `REPRODUCED` if all that do also hold, and
    /// otherwise `NOT_REPRODUCED`.
    public Verdict computeVerdict() {
        if (checks.stream().allMatch(check -> check.failedPrecondition.isPresent())) {
            return Verdict.NOT_TESTED;
        }
        return checks.stream().anyMatch(Check::isFailure) ? Verdict.NOT_REPRODUCED : Verdict.REPRODUCED;
    }

    /// Returns one line for each check, with failed checks first and untested checks second, or `reasonIfEmpty` if
    /// there are no checks.
    public List<String> formatEvidence() {
        if (checks.isEmpty()) {
            return List.of(reasonIfEmpty);
        }
        Stream<String> listedChecks = checks.stream()
                .sorted(Comparator.comparing((Check check) -> !check.isFailure())
                        .thenComparing(check -> check.failedPrecondition.isEmpty()))
                .limit(MAX_LISTED_CHECKS)
                .map(Check::formatResult);
        return Stream.concat(
                        listedChecks,
                        checks.size() > MAX_LISTED_CHECKS
                                ? Stream.of("and " + (checks.size() - MAX_LISTED_CHECKS) + " more")
                                : Stream.empty())
                .toList();
    }

    /// Returns this claim without its checks, so that it is not tested for `reason`.
    PaperClaim withholdVerdict(String reason) {
        return new PaperClaim(statement, source, criterion, reason, List.of());
    }
}
