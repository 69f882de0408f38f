package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// The matrices of one variable, each with its level on every stack axis, such as subjects or time points.
///
/// @param axisNames one for each stack axis
/// @param notes sentences that state how the layout was interpreted
record RdmStack(List<String> axisNames, List<Entry> entries, List<String> notes) {
    /// One matrix of the stack.
    ///
    /// @param levels one for each axis; together they name the RDM
    record Entry(List<String> levels, RawRdm matrix) {}

    /// Concatenates `stacks` along new leading axes.
    ///
    /// @param levels for each stack, its level on each of `newAxisNames`
    static RdmStack concatenateStacks(List<String> newAxisNames, List<List<String>> levels, List<RdmStack> stacks) {
        var entries = new ArrayList<Entry>();
        for (int index = 0; index < stacks.size(); index++) {
            if (stacks.get(index).axisNames.size()
                    != stacks.getFirst().axisNames.size()) {
                throw new UserFacingException("%s and %s differ in their number of axes. Save both with the same shape"
                        .formatted(String.join(", ", levels.getFirst()), String.join(", ", levels.get(index))));
            }
            for (Entry entry : stacks.get(index).entries) {
                entries.add(new Entry(concatenateLists(levels.get(index), entry.levels), entry.matrix));
            }
        }
        return new RdmStack(
                concatenateLists(newAxisNames, stacks.getFirst().axisNames),
                entries,
                stacks.stream()
                        .flatMap(stack -> stack.notes.stream())
                        .distinct()
                        .toList());
    }

    /// Returns this stack without the axes that have a single level.
    RdmStack removeSingletonAxes() {
        List<Integer> axes = listVaryingAxes();
        return new RdmStack(
                axes.stream().map(axisNames::get).toList(),
                entries.stream()
                        .map(entry ->
                                new Entry(axes.stream().map(entry.levels::get).toList(), entry.matrix))
                        .toList(),
                notes);
    }

    /// Returns the indices of the axes that have more than one level.
    List<Integer> listVaryingAxes() {
        return IntStream.range(0, axisNames.size())
                .filter(axis -> listLevels(axis).size() > 1)
                .boxed()
                .toList();
    }

    List<String> listLevels(int axis) {
        return entries.stream().map(entry -> entry.levels.get(axis)).distinct().toList();
    }

    RdmStack withAddedNotes(List<String> newNotes) {
        return new RdmStack(axisNames, entries, concatenateLists(notes, newNotes));
    }

    private static List<String> concatenateLists(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
