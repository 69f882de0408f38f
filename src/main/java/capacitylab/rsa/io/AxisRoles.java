package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.rsa.Rdm;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/// Reduces a stack to one RDM for each subject or model. Each axis is preserved (`subjects` or `models`), averaged
/// (`mean`), or reduced to one level, given by its name or its one-based index.
final class AxisRoles {
    private static final String SUBJECTS_ROLE = "subjects";
    private static final String MEAN_ROLE = "mean";
    private static final Set<String> SEPARATING_ROLES = Set.of(SUBJECTS_ROLE, "models");

    private static final Pattern SUBJECT_LEVEL_PATTERN =
            Pattern.compile("(?i)(sub|subj|subject|participant|s|p)[-_]?\\d.*");

    private final RdmStack stack;
    private final ReadOptions.Context context;
    private final List<String> notes = new ArrayList<>();

    /// The reduced RDMs.
    ///
    /// @param notes sentences that state how each axis was interpreted
    record Result(List<Rdm> rdms, List<String> notes) {}

    private AxisRoles(RdmStack stack, ReadOptions.Context context) {
        this.stack = stack;
        this.context = context;
    }

    /// Applies the specified or inferred role of each axis of `stack`.
    ///
    /// @param defaultName the name of an RDM that has no level from which to derive one
    static Result reduceStack(RdmStack stack, String defaultName, ReadOptions.Context context) {
        var roles = new AxisRoles(stack, context);
        return new Result(roles.createRdms(defaultName), roles.notes);
    }

    private List<Rdm> createRdms(String defaultName) {
        List<String> tokens = context.listAxisTokens().stream()
                .filter(token -> !RdmArrayLayout.isMatrixRole(token))
                .toList();
        List<Integer> axes = stack.listVaryingAxes();
        if (!tokens.isEmpty() && tokens.size() != axes.size()) {
            throw new UserFacingException("%s specifies %s, but apart from the stimulus axes there %s"
                    .formatted(
                            context.formatOption("axes"),
                            TextFormats.formatQuantity(tokens.size(), "role"),
                            axes.isEmpty() ? "is no axis" : "is: " + describeAxes(axes)));
        }
        List<String> roles = tokens.isEmpty() ? inferRoles(axes) : tokens;
        List<RdmStack.Entry> entries = stack.entries();
        var separatingAxes = new ArrayList<Integer>();
        for (int index = 0; index < axes.size(); index++) {
            int axis = axes.get(index);
            String role = roles.get(index).toLowerCase(Locale.ROOT);
            if (SEPARATING_ROLES.contains(role)) {
                separatingAxes.add(axis);
                notes.add(describeSeparatingAxis(axis, tokens.isEmpty()));
            } else if (role.equals(MEAN_ROLE)) {
                notes.add("RDMs are averaged over " + describeAxis(axis) + ".");
            } else {
                String level = findLevel(axis, roles.get(index));
                entries = entries.stream()
                        .filter(entry -> entry.levels().get(axis).equals(level))
                        .toList();
                notes.add("Of %s, only '%s' is used.".formatted(describeAxis(axis), level));
            }
        }
        if (entries.isEmpty()) {
            throw new UserFacingException("no RDM has the levels that " + context.formatOption("axes") + " selects");
        }
        return averageGroups(entries, separatingAxes, defaultName);
    }

    private List<Rdm> averageGroups(List<RdmStack.Entry> entries, List<Integer> separatingAxes, String defaultName) {
        Map<List<String>, List<RdmStack.Entry>> groups = entries.stream()
                .collect(Collectors.groupingBy(
                        entry ->
                                separatingAxes.stream().map(entry.levels()::get).toList(),
                        LinkedHashMap::new,
                        Collectors.toList()));
        var rdms = new ArrayList<Rdm>();
        groups.forEach((levels, group) -> {
            List<String> nameParts =
                    stack.entries().size() == 1 ? group.getFirst().levels() : levels;
            String name = nameParts.isEmpty() ? defaultName : String.join(", ", nameParts);
            List<Rdm> members = group.stream()
                    .map(entry -> entry.matrix().convertToRdm(name, context))
                    .toList();
            rdms.add(members.size() == 1 ? members.getFirst() : Rdm.computeMean(name, members));
        });
        return rdms;
    }

    /// Returns a role for each of `axes`. Session axes are averaged. One other axis is the subject axis, unless
    /// its name indicates otherwise.
    private List<String> inferRoles(List<Integer> axes) {
        if (context.isModels()) {
            return axes.stream().map(_ -> SUBJECTS_ROLE).toList();
        }
        List<Integer> unresolvedAxes = axes.stream()
                .filter(axis -> !NamePattern.SESSION.matches(stack.axisNames().get(axis)))
                .toList();
        if (unresolvedAxes.size() > 1
                || unresolvedAxes.stream().map(stack.axisNames()::get).anyMatch(NamePattern.NOT_SUBJECT::matches)) {
            throw new UserFacingException(
                    "its RDMs vary along %s, which cannot all be subjects. Specify %s with a role for each: subjects, mean, or one level's name or number"
                            .formatted(describeAxes(axes), context.formatOption("axes")));
        }
        return axes.stream()
                .map(axis -> unresolvedAxes.contains(axis) ? SUBJECTS_ROLE : MEAN_ROLE)
                .toList();
    }

    private String describeSeparatingAxis(int axis, boolean isInferred) {
        boolean isAssumed = isInferred
                && !context.isModels()
                && !NamePattern.SUBJECT.matches(stack.axisNames().get(axis))
                && !stack.listLevels(axis).stream()
                        .allMatch(level -> SUBJECT_LEVEL_PATTERN.matcher(level).matches());
        return "%s is read as %s.%s"
                .formatted(
                        StringUtils.capitalize(describeAxis(axis)),
                        context.isModels() ? "models" : SUBJECTS_ROLE,
                        isAssumed
                                ? " If it is something else, such as time points or layers, specify --axes mean, or --axes 1 for the first."
                                : "");
    }

    private String findLevel(int axis, String token) {
        List<String> levels = stack.listLevels(axis);
        return levels.stream()
                .filter(token::equalsIgnoreCase)
                .findFirst()
                .or(() -> IntStream.range(0, levels.size())
                        .filter(index -> token.equals(String.valueOf(index + 1)))
                        .mapToObj(levels::get)
                        .findFirst())
                .orElseThrow(() -> new UserFacingException(
                        "%s has '%s' for %s. Specify subjects, mean, a number from 1 to %d, or a level such as '%s'"
                                .formatted(
                                        context.formatOption("axes"),
                                        token,
                                        describeAxis(axis),
                                        levels.size(),
                                        levels.getFirst())));
    }

    private String describeAxes(List<Integer> axes) {
        return axes.stream().map(this::describeAxis).collect(Collectors.joining(" and "));
    }

    private String describeAxis(int axis) {
        String name = stack.axisNames().get(axis);
        return "%s (length %s)"
                .formatted(
                        StringUtils.isNumeric(name) ? "axis " + name : "the axis '" + name + "'",
                        TextFormats.formatCount(stack.listLevels(axis).size()));
    }
}
