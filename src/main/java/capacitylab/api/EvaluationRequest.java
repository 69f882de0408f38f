package capacitylab.api;

import capacitylab.data.PerturbationTest;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.transform.Degradation;
import capacitylab.engine.backend.EngineType;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.ActivationArchive;
import capacitylab.evaluation.EvaluationSplit;
import capacitylab.evaluation.NoiseOverrides;
import capacitylab.experiment.Assignment;
import capacitylab.format.DecimalParser;
import capacitylab.format.Ranges;
import capacitylab.io.json.JsonFiles;
import capacitylab.settings.Setting;
import capacitylab.settings.Settings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;

/// An immutable request to evaluate a finished model. Each `with` method returns a changed copy.
public final class EvaluationRequest {
    final Path model;
    Optional<String> data = Optional.empty();
    Optional<String> trainingData = Optional.empty();
    EvaluationSplit split = EvaluationSplit.TEST;
    NoiseOverrides overrides = NoiseOverrides.NONE;
    Optional<PerturbationTest> degradation = Optional.empty();
    Optional<ActivationArchive> archive = Optional.empty();
    EngineType engine = EngineType.CPU;

    private EvaluationRequest(Path model) {
        this.model = model;
    }

    /// Returns a request to evaluate `model` on its own test images, with its own noise, on the `cpu` engine.
    ///
    /// @param model a finished run's directory, or an exported safetensors file
    public static EvaluationRequest of(Path model) {
        return new EvaluationRequest(model);
    }

    /// Selects the images: `builtin`, `cifar10` or a path. Classes are matched to the model's by name.
    public EvaluationRequest withData(String source) {
        EvaluationRequest copy = createCopy();
        copy.data = Optional.of(DataSetRepository.resolveSource(source, Path.of("")));
        return copy;
    }

    /// Names the location of the model's training images, if they have moved.
    public EvaluationRequest withTrainingData(String source) {
        EvaluationRequest copy = createCopy();
        copy.trainingData = Optional.of(DataSetRepository.resolveSource(source, Path.of("")));
        return copy;
    }

    public EvaluationRequest withSplit(EvaluationSplit newSplit) {
        EvaluationRequest copy = createCopy();
        copy.split = newSplit;
        return copy;
    }

    /// Replaces the run's value of a noise setting.
    ///
    /// @throws UserFacingException if `setting` is not in [NoiseOverrides#SETTINGS], or `value` is out of range
    public <T> EvaluationRequest withSetting(Setting<T> setting, T value) {
        EvaluationRequest copy = createCopy();
        copy.overrides = overrides.with(setting, value);
        return copy;
    }

    /// Degrades the images by `type` at `level`.
    ///
    /// @throws UserFacingException if `level` is negative or above [Degradation#getMaxLevel]
    public EvaluationRequest withDegradation(Degradation type, double level) {
        Ranges.requireRange("The level of " + type.getKeyword(), level, 0, type.getMaxLevel());
        EvaluationRequest copy = createCopy();
        copy.degradation = Optional.of(new PerturbationTest(Optional.of(type), level));
        return copy;
    }

    /// Applies texts of the form `KEY=VALUE`, as `--set` does. A key is a noise setting, `degradation` or `level`.
    ///
    /// @throws UserFacingException if a text is invalid, or only one of `degradation` and `level` is given
    public EvaluationRequest withAssignments(List<String> assignments) {
        var texts = new LinkedHashMap<Setting<?>, String>();
        for (String text : assignments) {
            Assignment assignment = Assignment.parse(text);
            if (assignment.values().size() > 1) {
                throw new UserFacingException(
                        "An evaluation takes one value for each setting, but got %s. Evaluate once for each value"
                                .formatted(text));
            }
            texts.put(assignment.setting(), assignment.values().getFirst());
        }
        String degradationText = texts.remove(Settings.DEGRADATION);
        String levelText = texts.remove(Settings.LEVEL);
        EvaluationRequest request = this;
        for (var entry : texts.entrySet()) {
            request = request.withSettingText(entry.getKey(), entry.getValue());
        }
        if (degradationText != null && levelText != null) {
            return request.withDegradation(Degradation.parse(degradationText), DecimalParser.parse("level", levelText));
        }
        if (degradationText != null || levelText != null) {
            throw new UserFacingException(
                    "Set both degradation and level, as in --set degradation=uniform --set level=0.1");
        }
        return request;
    }

    /// Also writes activations, logits, predictions and names to `file`, as a NumPy `.npz` archive.
    ///
    /// @param layerNumbers hidden layers, numbered from 1; empty for all of them
    public EvaluationRequest withActivations(Path file, List<Integer> layerNumbers) {
        EvaluationRequest copy = createCopy();
        copy.archive = Optional.of(new ActivationArchive(file, layerNumbers));
        return copy;
    }

    public EvaluationRequest withEngine(EngineType newEngine) {
        EvaluationRequest copy = createCopy();
        copy.engine = newEngine;
        return copy;
    }

    private <T> EvaluationRequest withSettingText(Setting<T> setting, String text) {
        NoiseOverrides.requireNoiseSetting(setting);
        return withSetting(setting, setting.parseJson(JsonFiles.MAPPER.stringNode(text)));
    }

    private EvaluationRequest createCopy() {
        var copy = new EvaluationRequest(model);
        copy.data = data;
        copy.trainingData = trainingData;
        copy.split = split;
        copy.overrides = overrides;
        copy.degradation = degradation;
        copy.archive = archive;
        copy.engine = engine;
        return copy;
    }
}
