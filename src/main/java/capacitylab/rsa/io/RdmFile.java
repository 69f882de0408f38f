package capacitylab.rsa.io;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.format.TextFormats;
import capacitylab.rsa.DistinctNames;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.ReferenceRdms;
import capacitylab.rsa.StimulusSet;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;

/// The RDMs in a file, or in a directory of files. The layout is inferred from the contents and reported in
/// [RdmSet#summary]. If several layouts are plausible, reading fails with a message that names the option of
/// [ReadOptions] that resolves the ambiguity.
public final class RdmFile {
    private static final int LISTED_NAME_COUNT = 3;

    private final Path path;
    private final RdmFileContents contents;

    /// The model RDMs and the subjects' RDMs of one comparison.
    public record ModelsAndBrain(RdmSet models, RdmSet brain) {}

    /// Loads the variables of the file or directory at `path`. Their layout is not inferred until RDMs are
    /// requested.
    ///
    /// @throws capacitylab.error.UserFacingException if `path` is unreadable or contains no RDM
    public RdmFile(Path path) {
        this.path = path;
        contents = Files.isDirectory(path)
                ? RdmFileContents.translateFailures(path, () -> RdmDirectoryReader.readDirectory(path))
                : RdmFileContents.readFile(path);
    }

    /// Reads both files. If the layout of one is ambiguous, the stimulus count of the other resolves it.
    public static ModelsAndBrain readModelsAndBrain(
            RdmFile models, ReadOptions modelOptions, RdmFile brain, ReadOptions brainOptions) {
        RdmSet subjects;
        try {
            subjects = brain.readSubjects(brainOptions, OptionalInt.empty());
        } catch (AmbiguousLayoutException _) {
            int stimulusCount =
                    models.readModels(modelOptions, OptionalInt.empty()).getStimulusCount();
            subjects = brain.readSubjects(brainOptions, OptionalInt.of(stimulusCount));
        }
        return new ModelsAndBrain(
                models.readModels(modelOptions, OptionalInt.of(subjects.getStimulusCount())), subjects);
    }

    /// Reads stimuli from a directory of images, or from a MAT file with a struct array that has an `image` field.
    public static StimulusSet readStimuli(Path stimulusPath) {
        return Files.isDirectory(stimulusPath)
                ? StimulusSet.loadDirectory(stimulusPath)
                : RdmFileContents.translateFailures(
                        stimulusPath,
                        () -> MatStimulusReader.readStimuli(
                                DataSetRepository.getTitle(stimulusPath.toString()),
                                RdmFileContents.readValues(stimulusPath)));
    }

    public Path getPath() {
        return path;
    }

    public String getTitle() {
        return DataSetRepository.getTitle(path.toString());
    }

    /// Returns the names of the variables that are plausibly RDMs.
    public List<String> listVariableNames() {
        return new VariableSelector(contents.variables())
                .listCandidates(OptionalInt.empty()).stream()
                        .map(RdmVariable::name)
                        .toList();
    }

    /// Returns one RDM for each subject, averaged over that subject's scans.
    ///
    /// @param stimulusCount the expected number of stimuli, or empty if it is unknown
    public RdmSet readSubjects(ReadOptions options, OptionalInt stimulusCount) {
        return RdmFileContents.translateFailures(
                path, () -> readRdmSet(new ReadOptions.Context(options, false, stimulusCount)));
    }

    /// Returns every RDM of every plausible variable, unless `options` select some.
    public RdmSet readModels(ReadOptions options, OptionalInt stimulusCount) {
        return RdmFileContents.translateFailures(
                path, () -> readRdmSet(new ReadOptions.Context(options, true, stimulusCount)));
    }

    /// Reads the subjects' RDMs with the default options.
    ///
    /// @param variableName may be empty if the file has only one candidate variable
    public ReferenceRdms readReference(Optional<String> variableName) {
        return readSubjects(ReadOptions.DEFAULT.withVariable(variableName), OptionalInt.empty())
                .toReference();
    }

    private RdmSet readRdmSet(ReadOptions.Context context) {
        List<RdmVariable> selected = new VariableSelector(contents.variables()).selectVariables(context);
        var notes = new LinkedHashSet<String>();
        var scans = new ArrayList<Rdm>();
        for (Map.Entry<String, RdmStack> stack : readStacks(selected, context).entrySet()) {
            AxisRoles.Result result = AxisRoles.reduceStack(stack.getValue(), stack.getKey(), context);
            scans.addAll(result.rdms());
            notes.addAll(stack.getValue().notes());
            notes.addAll(result.notes());
        }
        boolean hasSeveralVariables = contents.variables().size() > 1;
        String title = listVariableNames().size() > 1 && selected.size() == 1
                ? selected.getFirst().name() + " of " + getTitle()
                : getTitle();
        List<Rdm> rdms = Rdm.alignAll(
                context.isModels()
                        ? DistinctNames.renameDuplicates(scans)
                        : ReferenceRdms.groupBySubject(title, scans).subjects());
        var summary = new ArrayList<>(List.of(describeCounts(rdms, context)));
        if (hasSeveralVariables) {
            List<RdmVariable> unreadVariables = contents.variables().stream()
                    .filter(variable -> !selected.contains(variable))
                    .toList();
            summary.add("Read: " + VariableSelector.joinNames(selected, ", ") + "."
                    + (unreadVariables.isEmpty()
                            ? ""
                            : " Not read: " + VariableSelector.joinNames(unreadVariables, ", ") + "."));
        }
        summary.addAll(notes);
        if (rdms.size() < scans.size()) {
            summary.add("%s whose names differ only in a session, scan or run are averaged within each subject."
                    .formatted(TextFormats.formatQuantity(scans.size(), "RDM")));
        }
        if (context.options().values() == ReadOptions.ValueType.SIMILARITY) {
            summary.add("Similarities are subtracted from 1, or from the largest where that is greater.");
        }
        summary.addAll(contents.notes());
        return new RdmSet(title, rdms, summary);
    }

    /// Returns the stacks by name. Several variables of subjects form the first axis of one stack.
    private Map<String, RdmStack> readStacks(List<RdmVariable> selected, ReadOptions.Context context) {
        var stacks = new LinkedHashMap<String, RdmStack>();
        List<String> names = DistinctNames.numberDuplicates(
                selected.stream().map(RdmVariable::name).toList());
        selected.forEach(variable ->
                stacks.put(names.get(stacks.size()), variable.reader().apply(context)));
        return context.isModels() || selected.size() == 1
                ? stacks
                : Map.of(
                        getTitle(),
                        RdmStack.concatenateStacks(
                                List.of("variables"),
                                names.stream().map(List::of).toList(),
                                stacks.values().stream()
                                        .map(RdmStack::removeSingletonAxes)
                                        .toList()));
    }

    private static String describeCounts(List<Rdm> rdms, ReadOptions.Context context) {
        Rdm firstRdm = rdms.getFirst();
        String stimulusDescription = switch (context.options().matching()) {
            case AUTO ->
                firstRdm.getStimulusNames().isEmpty() ? "without names" : abbreviateNames(firstRdm.getStimulusNames());
            case POSITION -> "in the file's order; names are ignored";
            case NUMBER -> "sorted by the numbers in any names";
        };
        return "%s stimuli (%s) and %s (%s)."
                .formatted(
                        TextFormats.formatCount(firstRdm.getStimulusCount()),
                        stimulusDescription,
                        TextFormats.formatQuantity(rdms.size(), context.isModels() ? "model" : "subject"),
                        abbreviateNames(rdms.stream().map(Rdm::getName).toList()));
    }

    private static String abbreviateNames(List<String> names) {
        return names.stream().limit(LISTED_NAME_COUNT).collect(Collectors.joining(", "))
                + (names.size() > LISTED_NAME_COUNT ? ", …" : "");
    }
}
