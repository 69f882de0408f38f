package capacitylab.human;

import capacitylab.error.UserFacingException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// The participants read from a set of files, without duplicates.
///
/// @param errors one message for each file or participant that was skipped, with the reason
public record ParticipantSet(List<ParticipantRecord> participants, List<String> errors) {
    /// Reads the participants from `paths`. Of several consistent copies of a participant, the one with the most
    /// trials is kept; a participant whose copies conflict is skipped.
    ///
    /// @param paths files, and directories that are searched recursively
    public static ParticipantSet readFiles(List<Path> paths) {
        var errors = new ConcurrentSkipListSet<String>();
        List<ParticipantRecord> copies = paths.stream()
                .flatMap(path -> TableFileFinder.findTables(path, errors::add).stream())
                .toList()
                .parallelStream()
                .flatMap(file -> {
                    try {
                        return ParticipantFile.readParticipants(file).stream();
                    } catch (UserFacingException e) {
                        errors.add(UserFacingException.describeError(e));
                        return Stream.empty();
                    }
                })
                .toList();
        var participants = new ArrayList<ParticipantRecord>();
        copies.stream()
                .collect(Collectors.groupingBy(ParticipantRecord::getId, LinkedHashMap::new, Collectors.toList()))
                .forEach((id, duplicates) -> {
                    ParticipantRecord longestCopy = Collections.max(
                            duplicates,
                            Comparator.comparingInt(copy -> copy.trials().size()));
                    Set<Trial> trials = Set.copyOf(longestCopy.trials());
                    if (duplicates.stream()
                            .allMatch(copy -> copy.schedule().equals(longestCopy.schedule())
                                    && trials.containsAll(copy.trials()))) {
                        participants.add(longestCopy);
                    } else {
                        errors.add(id + " is in " + duplicates.size()
                                + " files that disagree. Remove the incorrect files");
                    }
                });
        return new ParticipantSet(participants, List.copyOf(errors));
    }

    /// Reads the participants from `paths`, as [#readFiles] does.
    ///
    /// @throws UserFacingException if none can be read
    public static ParticipantSet readAtLeastOne(List<Path> paths) {
        ParticipantSet participantSet = readFiles(paths);
        if (participantSet.participants.isEmpty()) {
            throw new UserFacingException(participantSet.errors.stream()
                    .findFirst()
                    .orElse("No participant file was found in " + paths.getFirst()));
        }
        return participantSet;
    }

    /// Reads the only participant in `file`.
    ///
    /// @throws UserFacingException if it has none, or more than one
    public static ParticipantRecord readSingleParticipant(Path file) {
        List<ParticipantRecord> participants = readAtLeastOne(List.of(file)).participants;
        if (participants.size() > 1) {
            throw new UserFacingException(
                    file + " contains " + participants.size() + " participants. Specify the file of one participant");
        }
        return participants.getFirst();
    }

    /// Returns whether any file under `paths` contains a participant. Reading stops at the first such file.
    public static boolean containsParticipants(List<Path> paths) {
        return paths.stream()
                .flatMap(path -> TableFileFinder.findTables(path, _ -> {}).stream())
                .anyMatch(file -> !readFiles(List.of(file)).participants().isEmpty());
    }
}
