package capacitylab.experiment;

import capacitylab.data.PerturbationTest;
import capacitylab.data.cifar.Cifar10;
import capacitylab.data.diet.DietDefinition;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.engine.Precision;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.BundledResources;
import capacitylab.io.json.JsonFiles;
import capacitylab.model.WeightsSource;
import capacitylab.network.NetworkDefinition;
import capacitylab.run.RunProvenance;
import capacitylab.run.RunRecord;
import capacitylab.settings.RunSettings;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import tools.jackson.databind.JsonNode;

/// The definition of an experiment. Each setting of [RunSettings] has one or more values, and every combination of
/// values is a run.
///
/// @param data `builtin`, `cifar10`, or a path
/// @param weights the source of the initial weights of runs that are not randomly initialised; see
///     [PretrainedWeightsResolver]
/// @param settings the values of the run settings and of the [StudyOptions], by key
public record Experiment(
        int format,
        String name,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<StudyType> study,
        String data,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<String> weights,
        @JsonSetter(contentNulls = Nulls.SET) Map<String, List<JsonNode>> settings,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<ExperimentProvenance> origin) {
    public static final int MAX_RUN_COUNT = 20_000;

    /// Returns the names of the presets that the Bench view offers.
    public static List<String> listPresets() {
        return ExperimentFile.BENCH_PRESETS;
    }

    /// Returns the names of the study presets.
    public static List<String> listStudyPresets() {
        return ExperimentFile.STUDY_PRESETS;
    }

    /// Loads a preset or an experiment file. Paths in a file are resolved relative to that file.
    public static Experiment load(String presetOrFile) {
        return ExperimentFile.load(presetOrFile);
    }

    /// Parses `content` as [#load] would if it were stored in `file`.
    public static Experiment parse(JsonNode content, Path file) {
        return ExperimentFile.parse(content, file);
    }

    /// Returns an experiment that consists of the single run `run`.
    public static Experiment fromRunSettings(String name, String data, RunSettings run) {
        var settings = new LinkedHashMap<String, List<JsonNode>>();
        ParameterSweep.SETTINGS.stream()
                .filter(setting -> !run.isDefault(setting))
                .forEach(setting -> settings.put(setting.getKey(), List.of(toJson(run.get(setting)))));
        return new Experiment(
                JsonFiles.FORMAT_VERSION, name, Optional.empty(), data, Optional.empty(), settings, Optional.empty());
    }

    public Experiment withName(String newName) {
        return new Experiment(format, newName, study, data, weights, settings, origin);
    }

    /// Returns a copy that trains on `source`, which is `builtin`, `cifar10` or a path.
    public Experiment withData(String source) {
        return new Experiment(format, name, study, source, weights, settings, origin);
    }

    /// Returns a copy with the pre-trained weights `source`. Unlike [#withPretrainedNetwork], it never changes the
    /// network.
    public Experiment withWeights(String source) {
        return withOptionalWeights(Optional.of(source));
    }

    /// Returns a copy with the pre-trained weights `source`, or without any if it is empty.
    public Experiment withOptionalWeights(Optional<String> source) {
        return new Experiment(format, name, study, data, source, settings, origin);
    }

    /// Returns a copy that does not record which images it was last run on, so that a new directory accepts others.
    public Experiment withoutDataHashes() {
        return origin.map(provenance ->
                        withProvenance(new ExperimentProvenance(provenance.version(), provenance.classes(), List.of())))
                .orElse(this);
    }

    public Experiment withProvenance(ExperimentProvenance provenance) {
        return new Experiment(format, name, study, data, weights, settings, Optional.of(provenance));
    }

    /// Returns a copy with the class count of `dataSets`, on which its runs depend if `sameSteps` is set.
    public Experiment withDataSets(ExperimentDataSets dataSets) {
        return withProvenance(new ExperimentProvenance(
                BundledResources.readVersion(),
                Math.max(2, dataSets.listDataSets().getFirst().getClassNames().size()),
                List.of()));
    }

    /// Returns a copy with the pre-trained weights `source` and, if they require one, their network.
    public Experiment withPretrainedNetwork(String source) {
        Experiment result = withWeights(source);
        return WeightsSource.findNetwork(source)
                .map(network -> result.withSetting(Settings.NETWORK, network))
                .orElse(result);
    }

    /// Returns a copy in which `setting` has the single value `value`.
    ///
    /// @throws UserFacingException if `setting` belongs to another type of study
    public <T> Experiment withSetting(Setting<T> setting, T value) {
        return withValues(setting, List.of(value));
    }

    /// Returns a copy that sweeps `setting` over `values`. They are validated when the runs are expanded.
    ///
    /// @throws UserFacingException if `values` is empty, or `setting` belongs to another type of study
    public <T> Experiment withValues(Setting<T> setting, List<T> values) {
        // An option that is a list is stored as its elements.
        Stream<JsonNode> nodes = values.stream()
                .map(Experiment::toJson)
                .flatMap(node -> node.isArray() && !setting.affectsRunId() ? node.valueStream() : Stream.of(node));
        return withSetting(setting, nodes.toList(), Path.of(""));
    }

    /// Returns a copy with one setting replaced.
    ///
    /// @param assignment text of the form `KEY=VALUE[,VALUE…]`
    public Experiment withAssignment(String assignment) {
        return withAssignments(List.of(assignment));
    }

    /// Parses each of `assignments`, which a user typed, and passes them to [#applyAssignments].
    public Experiment withAssignments(List<String> assignments) {
        return applyAssignments(assignments.stream().map(Assignment::parse).toList());
    }

    /// Applies assignments to different settings in any order. An empty `sigmoidSigma=` removes that setting, and so
    /// does a new `sigma` if every run has a sigmoid, since `sigma` would otherwise have no effect.
    public Experiment applyAssignments(List<Assignment> assignments) {
        Experiment result = this;
        var assignedSettings = new HashSet<Setting<?>>();
        for (Assignment assignment : assignments) {
            assignedSettings.add(assignment.setting());
            result = assignment.equals(new Assignment(Settings.SIGMOID_SIGMA, List.of("")))
                    ? result.removeSigmoidSigma()
                    : result.withSetting(
                            assignment.setting(),
                            assignment.values().stream()
                                    .<JsonNode>map(JsonFiles.MAPPER::stringNode)
                                    .toList(),
                            Path.of(""));
        }
        return assignedSettings.contains(Settings.SIGMA)
                        && !assignedSettings.contains(Settings.SIGMOID_SIGMA)
                        && result.parseValues(Settings.ACTIVATION).stream().allMatch(ParameterSweep::usesSigmoidSigma)
                ? result.removeSigmoidSigma()
                : result;
    }

    /// Returns the settings that this experiment accepts, which excludes those of other study types.
    public List<Setting<?>> listAvailableSettings() {
        return Settings.moveToFront(ParameterSweep.SETTINGS, Settings.ALL).stream()
                .filter(this::acceptsSetting)
                .toList();
    }

    /// Returns false if `setting` belongs to another type of study.
    public boolean acceptsSetting(Setting<?> setting) {
        return findOwningStudy(setting).isEmpty() || findOwningStudy(setting).equals(study);
    }

    /// Returns the values of `setting` in the syntax of an assignment, or its default if no value is specified.
    public <T> String formatSetting(Setting<T> setting) {
        if (getJsonValues(setting).isEmpty()) {
            return setting.getDefaultValue().map(setting::formatValue).orElse("");
        }
        return getJsonValues(setting).stream()
                .map(value -> value.isNumber()
                        ? value.decimalValue().stripTrailingZeros().toPlainString()
                        : (value.isObject() ? value.path("name") : value).asString(""))
                .collect(Collectors.joining(", "));
    }

    /// Returns whether each run's σ is determined by earlier results; see [NoiseThresholdSearch].
    public boolean searchesSigma() {
        return study.filter(StudyType::searchesSigma).isPresent();
    }

    /// Returns the study and figure settings.
    ///
    /// @throws UserFacingException if one of them is invalid
    public StudyOptions parseOptions() {
        return StudyOptions.parse(settings);
    }

    /// Returns the distinct values of the `diet` setting, each a built-in diet's name or a path.
    public List<String> listDiets() {
        return getJsonValues(Settings.DIET).stream()
                .map(JsonNode::asString)
                .distinct()
                .toList();
    }

    /// Returns the perturbation tests that each finished run is evaluated on.
    public List<PerturbationTest> listPerturbationTests() {
        return study.map(parseOptions()::listPerturbationTests).orElse(List.of());
    }

    /// Returns the settings of every run. For the capacity finder, it returns the first noisy run of each
    /// [NoiseThresholdSearch].
    ///
    /// @throws UserFacingException if a setting of any run is out of range
    public List<RunSettings> expandRuns() {
        return ParameterSweep.expandRuns(this);
    }

    /// Returns whether this experiment has the study type, all runs and all tests of `other`. The runs of both are
    /// expanded with this experiment's class count; their data is not compared.
    public boolean includesRunsOf(Experiment other) {
        return study.equals(other.study)
                && listPerturbationTests().containsAll(other.listPerturbationTests())
                && Set.copyOf(expandRuns())
                        .containsAll(
                                origin.map(other::withProvenance).orElse(other).expandRuns());
    }

    /// Returns the input size of the first network, in pixels.
    public int getImageSize() {
        return expandRuns().getFirst().getNetwork().getImageSize();
    }

    /// Returns the number of classes in the data set, or 10 if that is not yet known.
    public int getClassCount() {
        return origin.map(ExperimentProvenance::classes).orElse(10);
    }

    /// Returns the number of classes that `run` trains on.
    public int getClassCount(RunSettings run) {
        return run.get(Settings.CLASSES).countClasses(getClassCount());
    }

    /// Returns the distinct precisions of all runs.
    public Set<Precision> collectPrecisions() {
        return expandRuns().stream().map(RunSettings::getPrecision).collect(Collectors.toSet());
    }

    /// Returns a copy to publish with `results`. It has the hashes of their data, and each path is reduced to its
    /// file name.
    public Experiment toShareable(List<RunRecord> results) {
        String source = results.stream().anyMatch(run -> run.data().name().endsWith(Cifar10.NAME))
                ? DataSetRepository.CIFAR_10
                : FilenameUtils.getName(data);
        String versions = results.stream()
                .flatMap(run -> run.provenance().stream().map(RunProvenance::version))
                .distinct()
                .collect(Collectors.joining(", "));
        Optional<ExperimentProvenance> provenance = results.isEmpty()
                ? origin
                : Optional.of(ExperimentProvenance.fromIdentities(
                        versions,
                        getClassCount(),
                        results.stream().map(RunRecord::data).toList()));
        var shareableSettings = new LinkedHashMap<>(settings);
        shareableSettings.computeIfPresent(
                Settings.DIET.getKey(),
                (_, paths) -> paths.stream()
                        .<JsonNode>map(path -> JsonFiles.MAPPER.stringNode(FilenameUtils.getName(path.asString())))
                        .toList());
        return new Experiment(
                format, name, study, source, weights.map(FilenameUtils::getName), shareableSettings, provenance);
    }

    /// Returns the unparsed values of `setting`, or an empty list if none is specified.
    List<JsonNode> getJsonValues(Setting<?> setting) {
        return settings.getOrDefault(setting.getKey(), List.of());
    }

    /// Returns the parsed values of the run setting `setting`.
    ///
    /// @throws UserFacingException if a value is invalid
    public <T> List<T> parseValues(Setting<T> setting) {
        return getJsonValues(setting).stream().map(setting::parseJson).toList();
    }

    Experiment withSetting(Setting<?> setting, List<JsonNode> values, Path baseDirectory) {
        String key = setting.getKey();
        if (values.isEmpty()) {
            throw new UserFacingException(key + " needs at least one value");
        }
        if (!acceptsSetting(setting)) {
            throw new UserFacingException(key + " is a setting of the "
                    + findOwningStudy(setting).orElseThrow().getKeyword() + " study only");
        }
        var newSettings = new LinkedHashMap<>(settings);
        newSettings.put(
                key,
                values.stream()
                        .map(value -> resolveReference(setting, value, baseDirectory))
                        .toList());
        return new Experiment(format, name, study, data, weights, newSettings, origin);
    }

    private Experiment removeSigmoidSigma() {
        var newSettings = new LinkedHashMap<>(settings);
        newSettings.remove(Settings.SIGMOID_SIGMA.getKey());
        return new Experiment(format, name, study, data, weights, newSettings, origin);
    }

    private static Optional<StudyType> findOwningStudy(Setting<?> setting) {
        return Stream.of(StudyType.values())
                .filter(studyType -> studyType.getExclusiveSettings().contains(setting))
                .findFirst();
    }

    /// Replaces a network's name or path with its layers, so that later changes to the preset or file do not alter
    /// the experiment.
    private static JsonNode resolveReference(Setting<?> setting, JsonNode value, Path directory) {
        if (setting.equals(Settings.NETWORK) && value.isString()) {
            return toJson(NetworkDefinition.PRESETS.load(value.asString(), directory));
        }
        return setting.equals(Settings.DIET)
                ? JsonFiles.MAPPER.stringNode(DietDefinition.resolveSource(value.asString(""), directory))
                : value;
    }

    private static JsonNode toJson(Object value) {
        return JsonFiles.MAPPER.valueToTree(value);
    }
}
