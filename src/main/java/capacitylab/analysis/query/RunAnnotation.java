package capacitylab.analysis.query;

import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import java.util.List;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/// What a user has written about a run. It is no part of the run's identity.
///
/// @param tags distinct and in alphabetical order; none is blank or contains a comma
public record RunAnnotation(String name, List<String> tags, String notes) {
    public static final int MAX_NAME_LENGTH = 200;
    public static final int MAX_NOTES_LENGTH = 10_000;
    private static final int MAX_TAG_LENGTH = 60;

    public static final RunAnnotation NONE = new RunAnnotation("", List.of(), "");

    /// Splits each of `tags` at its commas, and removes the duplicates, ignoring letter case.
    ///
    /// @throws UserFacingException if a text exceeds its limit
    public RunAnnotation {
        name = requireLength("name", JsonFiles.requireField("name", name), MAX_NAME_LENGTH);
        notes = requireLength("notes", JsonFiles.requireField("notes", notes), MAX_NOTES_LENGTH);
        var distinctTags = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        JsonFiles.requireField("tags", tags).stream()
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .map(StringUtils::normalizeSpace)
                .filter(tag -> !tag.isEmpty())
                .forEach(tag -> distinctTags.add(requireLength("tag", tag, MAX_TAG_LENGTH)));
        tags = List.copyOf(distinctTags);
    }

    public RunAnnotation withName(String newName) {
        return new RunAnnotation(newName.strip(), tags, notes);
    }

    public RunAnnotation withNotes(String newNotes) {
        return new RunAnnotation(name, tags, newNotes);
    }

    /// Returns a copy that also has `addedTags`.
    public RunAnnotation withTags(List<String> addedTags) {
        return new RunAnnotation(
                name, Stream.concat(tags.stream(), addedTags.stream()).toList(), notes);
    }

    /// Returns a copy without `tag`, ignoring letter case.
    public RunAnnotation withoutTag(String tag) {
        return new RunAnnotation(
                name,
                tags.stream().filter(other -> !other.equalsIgnoreCase(tag)).toList(),
                notes);
    }

    /// Returns a copy with the tags and notes of `other` added, and with its name if this has none. Merging `other`
    /// again changes nothing. Its notes are omitted if both together would exceed [#MAX_NOTES_LENGTH].
    public RunAnnotation mergeWith(RunAnnotation other) {
        String joinedNotes = other.notes.contains(notes) ? other.notes : notes + "\n\n" + other.notes;
        return new RunAnnotation(
                        name.isEmpty() ? other.name : name,
                        tags,
                        notes.contains(other.notes) || joinedNotes.length() > MAX_NOTES_LENGTH ? notes : joinedNotes)
                .withTags(other.tags);
    }

    private static String requireLength(String fieldName, String text, int maxLength) {
        if (text.length() > maxLength) {
            throw new UserFacingException("A run's %s may have %s characters at most, but has %s. Shorten the text"
                    .formatted(fieldName, TextFormats.formatCount(maxLength), TextFormats.formatCount(text.length())));
        }
        return text;
    }
}
