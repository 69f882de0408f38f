package capacitylab.human;

import capacitylab.error.UserFacingException;
import capacitylab.io.csv.DelimitedTextFile;
import capacitylab.io.csv.ExportTable;
import capacitylab.io.file.AtomicFiles;
import capacitylab.io.json.JsonFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Reads and writes a participant's CSV file. Each trial is one row, which also repeats the whole protocol. Every cell
/// is a word or an integer, so a spreadsheet leaves it unchanged in any locale.
public final class ParticipantFile {
    private static final List<String> CATEGORIES = List.of("A", "B");
    private static final List<String> TRIAL_COLUMNS = List.of(
            "participant",
            "trial",
            "image",
            "response",
            "rt_ms",
            "shown_blank_ms",
            "shown_fixation_ms",
            "shown_stimulus_ms",
            "shown_feedback_ms",
            "frames_per_s");

    /// Columns written for users and their scripts. The reader ignores them and recomputes their values.
    private static final List<String> DERIVED_COLUMNS =
            List.of("phase", "category", "correct", "validity", "condition", "version");

    private static final List<String> PROTOCOL_COLUMNS = Stream.concat(
                    Stream.of("stimuli", "keys", "format"),
                    Stream.of(ProtocolParameter.values()).map(ProtocolParameter::getColumnName))
            .toList();

    private ParticipantFile() {}

    /// Returns the path in `directory` of the file for the participant of `schedule`.
    public static Path resolvePath(Path directory, TrialSchedule schedule) {
        return directory.resolve(schedule.participantId() + ".csv");
    }

    /// Replaces `file` with the trials of `participant`. The data is on disk when this method returns.
    public static void writeParticipant(ParticipantRecord participant, Path file) {
        createTable(participant).writeCsv(file);
    }

    /// Writes like [#writeParticipant], but if another program has `file` open, writes to a new sibling file instead.
    /// [ParticipantSet] counts the two files as one participant.
    ///
    /// @return the file that was written
    public static Path writeOrRedirect(ParticipantRecord participant, Path file) {
        return AtomicFiles.replaceOrWriteSibling(file, createTable(participant)::writeCsv);
    }

    private static ExportTable createTable(ParticipantRecord participant) {
        Protocol protocol = participant.getProtocol();
        List<Object> protocolValues = Stream.<Object>concat(
                        Stream.of(protocol.stimuli(), protocol.keys(), JsonFiles.FORMAT_VERSION),
                        Stream.of(ProtocolParameter.values()).map(protocol::getValue))
                .toList();
        String version = protocol.getVersion().getKeyword();
        return new ExportTable(
                Stream.of(TRIAL_COLUMNS, DERIVED_COLUMNS, PROTOCOL_COLUMNS)
                        .flatMap(List::stream)
                        .toList(),
                participant.trials().stream()
                        .map(trial -> Stream.concat(
                                        Stream.<Object>of(
                                                participant.getId(),
                                                trial.index() + 1,
                                                trial.imageIndex() + 1,
                                                trial.response()
                                                        .map(response -> CATEGORIES.get(response.category()))
                                                        .orElse(""),
                                                trial.response()
                                                        .<Object>map(Trial.Response::reactionTimeMillis)
                                                        .orElse(""),
                                                trial.timings().blankMillis(),
                                                trial.timings().fixationMillis(),
                                                trial.timings().stimulusMillis(),
                                                trial.timings().feedbackMillis(),
                                                trial.timings().frameRate(),
                                                protocol.isTrainingTrial(trial.index()) ? "training" : "test",
                                                CATEGORIES.get(TrialSchedule.getCategory(trial.imageIndex())),
                                                trial.response().isEmpty() ? "" : trial.isCorrect() ? 1 : 0,
                                                trial.getValidity(protocol).getKeyword(),
                                                protocol.getCondition().getKeyword(),
                                                version),
                                        protocolValues.stream())
                                .toList())
                        .toList());
    }

    /// Returns the participants in `file`. The rows may be in any order, and may belong to several participants.
    ///
    /// @throws UserFacingException if the file has no trial, or a row is invalid or contradicts another
    public static List<ParticipantRecord> readParticipants(Path file) {
        List<DelimitedTextFile.DataRow> dataRows = DelimitedTextFile.readDataRows(
                        file,
                        Stream.concat(TRIAL_COLUMNS.stream(), PROTOCOL_COLUMNS.stream())
                                .toList(),
                        "a participant's file")
                // Rows that a user has added, such as means or units, have an empty `stimuli` cell.
                .stream()
                .filter(dataRow -> !dataRow.getText("stimuli").isEmpty())
                .toList();
        if (dataRows.isEmpty()) {
            throw new UserFacingException(file + " contains no trials");
        }
        try {
            return dataRows.stream()
                    .collect(Collectors.groupingBy(ParticipantFile::parseId, LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .stream()
                    .map(ParticipantFile::parseParticipant)
                    .toList();
        } catch (UserFacingException e) {
            throw new UserFacingException(file + ": " + e.getMessage(), e);
        }
    }

    private static String parseId(DelimitedTextFile.DataRow dataRow) {
        String id = dataRow.getText("participant").toLowerCase(Locale.ROOT);
        if (!id.matches("[\\w-]{1,40}")) {
            throw dataRow.createCellError("participant", "an ID");
        }
        return id;
    }

    private static ParticipantRecord parseParticipant(List<DelimitedTextFile.DataRow> dataRows) {
        Protocol protocol = parseProtocol(dataRows.getFirst());
        var trials = new TreeMap<Integer, Trial>();
        for (DelimitedTextFile.DataRow dataRow : dataRows) {
            if (!parseProtocol(dataRow).equals(protocol)) {
                throw new UserFacingException("row " + dataRow.row().number()
                        + " has a different protocol from that participant's first row");
            }
            Trial trial = parseTrial(dataRow, protocol);
            if (!trial.equals(trials.computeIfAbsent(trial.index(), _ -> trial))) {
                throw new UserFacingException("row " + dataRow.row().number() + " repeats trial " + (trial.index() + 1)
                        + " with different values");
            }
        }
        return new ParticipantRecord(
                new TrialSchedule(parseId(dataRows.getFirst()), protocol), List.copyOf(trials.values()));
    }

    private static Protocol parseProtocol(DelimitedTextFile.DataRow dataRow) {
        if (dataRow.getInt("format") > JsonFiles.FORMAT_VERSION) {
            throw new UserFacingException("format " + dataRow.getInt("format") + " needs a newer Capacity Lab");
        }
        return new Protocol(
                dataRow.getText("stimuli").toLowerCase(Locale.ROOT),
                dataRow.getText("keys").toLowerCase(Locale.ROOT),
                Stream.of(ProtocolParameter.values())
                        .collect(Collectors.toMap(
                                parameter -> parameter, parameter -> dataRow.getInt(parameter.getColumnName()))));
    }

    private static Trial parseTrial(DelimitedTextFile.DataRow dataRow, Protocol protocol) {
        String responseText = dataRow.getText("response").toUpperCase(Locale.ROOT);
        boolean isMissing = responseText.isEmpty() || responseText.equals("NA");
        if (!isMissing && !CATEGORIES.contains(responseText)) {
            throw dataRow.createCellError("response", "A, B or empty");
        }
        return new Trial(
                parseIndex(dataRow, "trial", protocol.getTrialCount()),
                parseIndex(dataRow, "image", protocol.getValue(ProtocolParameter.IMAGES)),
                isMissing
                        ? Optional.empty()
                        : Optional.of(new Trial.Response(CATEGORIES.indexOf(responseText), dataRow.getInt("rt_ms"))),
                new Trial.MeasuredTimings(
                        dataRow.getInt("shown_blank_ms"),
                        dataRow.getInt("shown_fixation_ms"),
                        dataRow.getInt("shown_stimulus_ms"),
                        dataRow.getInt("shown_feedback_ms"),
                        dataRow.getInt("frames_per_s")));
    }

    /// Converts the one-based number in `column` to a zero-based index.
    private static int parseIndex(DelimitedTextFile.DataRow dataRow, String column, int maxNumber) {
        int number = dataRow.getInt(column);
        if (number < 1 || number > maxNumber) {
            throw dataRow.createCellError(column, "from 1 to " + maxNumber);
        }
        return number - 1;
    }
}
