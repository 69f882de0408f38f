package capacitylab.experiment;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.BundledResources;
import capacitylab.io.json.JsonFiles;
import capacitylab.io.json.PresetLoader;
import capacitylab.model.WeightsSource;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/// The contents of an experiment file. Omitted values come from `presets/defaults.json`. Users' files depend on those
/// defaults, so they do not change when a preset does.
record ExperimentFile(
        @Nullable Integer format,
        @Nullable String name,
        @Nullable StudyType study,
        @Nullable String data,
        @Nullable String weights,
        @JsonSetter(contentNulls = Nulls.SET) @Nullable Map<String, JsonNode> settings,
        @Nullable ExperimentProvenance origin) {
    static final List<String> BENCH_PRESETS = List.of(
            "classroom",
            "small-alexnet",
            "small-inception",
            "densenet-121",
            "mobilenet",
            "pretraining-quick",
            "pretraining");
    static final List<String> STUDY_PRESETS = Stream.concat(
                    Stream.of(StudyType.values())
                            .flatMap(study -> Stream.of(study.getKeyword() + "-quick", study.getKeyword())),
                    Stream.of("noise-sweep-alexnet"))
            .toList();
    private static final PresetLoader<ExperimentFile> PRESETS = new PresetLoader<>(
            "experiment",
            ExperimentFile.class,
            Stream.concat(BENCH_PRESETS.stream(), STUDY_PRESETS.stream()).toList());

    private static final ExperimentFile DEFAULTS = JsonFiles.bindTree(
            JsonFiles.MAPPER.readTree(BundledResources.readText("presets/defaults.json")), ExperimentFile.class);

    static Experiment load(String presetOrFile) {
        return PRESETS.load(presetOrFile).toExperiment(Path.of(presetOrFile));
    }

    static Experiment parse(JsonNode content, Path file) {
        return JsonFiles.bindTree(content, ExperimentFile.class).toExperiment(file);
    }

    private Experiment toExperiment(Path file) {
        var emptyExperiment = new Experiment(
                JsonFiles.FORMAT_VERSION,
                Objects.requireNonNullElse(name, FilenameUtils.getBaseName(file.toString())),
                Optional.ofNullable(study),
                DataSetRepository.BUILT_IN,
                Optional.empty(),
                Map.of(),
                Optional.ofNullable(origin));
        Path baseDirectory = file.toAbsolutePath().resolveSibling("");
        return applyTo(DEFAULTS.applyTo(emptyExperiment, baseDirectory), baseDirectory);
    }

    private Experiment applyTo(Experiment base, Path baseDirectory) {
        Experiment result = data == null ? base : base.withData(DataSetRepository.resolveSource(data, baseDirectory));
        var seenSettings = new HashSet<Setting<?>>();
        Map<String, JsonNode> specifiedSettings = Objects.requireNonNullElse(settings, Map.of());
        for (var entry : specifiedSettings.entrySet()) {
            Setting<?> setting = Settings.getByKey(entry.getKey());
            if (!seenSettings.add(setting)) {
                throw new UserFacingException(
                        "The setting " + setting.getKey() + " is specified twice. Remove one of the entries");
            }
            JsonNode value = entry.getValue();
            result = result.withSetting(
                    setting, value.isArray() ? List.copyOf(value.values()) : List.of(value), baseDirectory);
        }
        if (weights == null) {
            return result;
        }
        String source = WeightsSource.resolveSource(weights, baseDirectory);
        return seenSettings.contains(Settings.NETWORK)
                ? result.withWeights(source)
                : result.withPretrainedNetwork(source);
    }
}
