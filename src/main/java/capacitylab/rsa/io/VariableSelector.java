package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.rsa.io.RdmVariable.Evidence;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/// Selects which of a file's variables to read.
record VariableSelector(List<RdmVariable> variables) {
    /// Returns the variables that are plausibly RDMs. One with the expected stimulus count, a zero diagonal or an
    /// indicative name takes precedence over one that only has a valid shape, since a list of ages or a design
    /// matrix can have such a shape too.
    List<RdmVariable> listCandidates(OptionalInt stimulusCount) {
        List<RdmVariable> matchingVariables = variables.stream()
                .filter(variable -> stimulusCount.isEmpty()
                        || variable.stimulusCounts().isEmpty()
                        || variable.stimulusCounts().contains(stimulusCount.getAsInt()))
                .toList();
        List<RdmVariable> eligible = matchingVariables.isEmpty() ? variables : matchingVariables;
        List<RdmVariable> strongCandidates = eligible.stream()
                .filter(variable -> variable.evidence().isStrong())
                .toList();
        if (!strongCandidates.isEmpty()) {
            return eligible.stream()
                    .filter(variable ->
                            strongCandidates.stream().anyMatch(other -> isEquivalentCandidate(variable, other)))
                    .toList();
        }
        RdmVariable largest = Collections.max(
                eligible,
                Comparator.comparing((RdmVariable variable) -> variable.evidence() != Evidence.NONE)
                        .thenComparing(variable -> Collections.max(variable.stimulusCounts())));
        return eligible.stream()
                .filter(variable -> variable.stimulusCounts().contains(Collections.max(largest.stimulusCounts()))
                        && (variable.evidence() == Evidence.NONE) == (largest.evidence() == Evidence.NONE))
                .toList();
    }

    /// Returns the variable that `context` names, or else the only candidate. All candidates are returned for
    /// models, and if `all` is requested.
    List<RdmVariable> selectVariables(ReadOptions.Context context) {
        List<RdmVariable> candidates = listCandidates(context.stimulusCount());
        Optional<String> requestedName = context.options().variable().map(String::strip);
        Optional<RdmVariable> requestedVariable = requestedName.flatMap(name -> variables.stream()
                .filter(variable -> variable.name().equalsIgnoreCase(name))
                .max(Comparator.comparing(variable -> variable.name().equals(name))));
        if (requestedVariable.isPresent()) {
            return List.of(requestedVariable.get());
        }
        if (requestedName.isPresent() && !requestedName.get().equalsIgnoreCase(ReadOptions.ALL_VARIABLES)) {
            throw new UserFacingException(
                    "it has no RDMs named '%s'; it has %s".formatted(requestedName.get(), joinNames(candidates, ", ")));
        }
        if (requestedName.isEmpty() && candidates.size() > 1 && !context.isModels()) {
            throw new AmbiguousLayoutException(
                    "it contains %s. Select one with --variable, or specify --variable all if each is a subject"
                            .formatted(joinNames(candidates, " and ")));
        }
        return candidates;
    }

    static String joinNames(List<RdmVariable> variables, String separator) {
        return StringUtils.abbreviate(
                variables.stream().map(RdmVariable::name).collect(Collectors.joining(separator)), 200);
    }

    /// Returns whether `variable` is `strongCandidate`, or has the same form and stimulus count.
    private static boolean isEquivalentCandidate(RdmVariable variable, RdmVariable strongCandidate) {
        Evidence weakEvidence =
                strongCandidate.evidence() == Evidence.SQUARE ? Evidence.SQUARE_SHAPE : Evidence.VECTOR_SHAPE;
        return variable.equals(strongCandidate)
                || (variable.evidence() == weakEvidence
                        && !Collections.disjoint(variable.stimulusCounts(), strongCandidate.stimulusCounts()));
    }
}
