package capacitylab.ui.evaluation;

import capacitylab.api.EvaluationRequest;
import capacitylab.api.EvaluationService;
import capacitylab.data.repository.DataSetRepository;
import capacitylab.data.transform.Degradation;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.ErrorConsistency;
import capacitylab.evaluation.EvaluationResult;
import capacitylab.evaluation.EvaluationSplit;
import capacitylab.evaluation.NoiseOverrides;
import capacitylab.format.DecimalParser;
import capacitylab.format.TextFormats;
import capacitylab.model.TrainedModel;
import capacitylab.network.NetworkDefinition;
import capacitylab.settings.Setting;
import capacitylab.task.TaskMonitor;
import capacitylab.ui.state.CancellableTaskModel;
import capacitylab.ui.state.NotificationModel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;

/// Holds the choices of an evaluation, runs it in the background, and keeps its outcome.
final class EvaluationModel {
    /// A finished run or an exported model.
    record NetworkChoice(Path path, String title) {}

    /// A completed evaluation.
    ///
    /// @param request the request that `result` answers
    /// @param description the network and the choices, which may have been edited since
    /// @param layerNames the names of the network's hidden layers
    /// @param comparison the answers of the second network, if there is one and it saw the same images
    /// @param comparisonSummary its accuracy and the error consistency; empty text without a second network
    record Outcome(
            EvaluationRequest request,
            String description,
            List<String> layerNames,
            EvaluationResult result,
            Optional<EvaluationResult> comparison,
            String comparisonSummary) {}

    final ObjectProperty<Optional<NetworkChoice>> network = new SimpleObjectProperty<>(Optional.empty());
    final ObjectProperty<Optional<NetworkChoice>> secondNetwork = new SimpleObjectProperty<>(Optional.empty());

    /// The source of the images; empty for the data that the network was trained on.
    final ObjectProperty<Optional<String>> dataSource = new SimpleObjectProperty<>(Optional.empty());

    final ObjectProperty<EvaluationSplit> split = new SimpleObjectProperty<>(EvaluationSplit.TEST);
    final ObjectProperty<Optional<Degradation>> degradation = new SimpleObjectProperty<>(Optional.empty());
    final StringProperty levelText = new SimpleStringProperty("");

    /// The text of each of [NoiseOverrides#SETTINGS]. Blank text keeps the network's own value.
    final Map<Setting<?>, StringProperty> noiseTexts = new LinkedHashMap<>();

    final CancellableTaskModel task = new CancellableTaskModel();
    final ObjectProperty<Optional<Outcome>> outcome = new SimpleObjectProperty<>(Optional.empty());

    /// The reason why the last evaluation failed, or empty text.
    final StringProperty error = new SimpleStringProperty("");

    private final EvaluationService service;
    private final NotificationModel notifications;

    EvaluationModel(EvaluationService service, NotificationModel notifications) {
        this.service = service;
        this.notifications = notifications;
        NoiseOverrides.SETTINGS.forEach(setting -> noiseTexts.put(setting, new SimpleStringProperty("")));
        degradation.subscribe((_, selected) ->
                levelText.set(selected.map(type -> TextFormats.formatNumber(type.computeLevel(1 / 3.0)))
                        .orElse("")));
    }

    /// Starts to evaluate the selected networks, and sets [#outcome] or [#error] when that ends.
    void startEvaluation() {
        error.set("");
        try {
            NetworkChoice first = network.get().orElseThrow(() -> new UserFacingException("Choose a network"));
            EvaluationRequest request = createRequest(first);
            Optional<EvaluationRequest> secondRequest = secondNetwork.get().map(this::createRequest);
            String description = describeChoices(first);
            task.startTask(
                    monitor -> computeOutcome(first.path, request, secondRequest, description, monitor),
                    newOutcome -> outcome.set(Optional.of(newOutcome)),
                    this::showFailure);
        } catch (UserFacingException e) {
            showFailure(e);
        }
    }

    /// Repeats the evaluation of [#outcome] in the background, and writes its activations to `file`.
    ///
    /// @param layerNumbers numbered from 1; empty for every hidden layer
    void saveActivations(Path file, List<Integer> layerNumbers) {
        EvaluationRequest request = outcome.get().orElseThrow().request.withActivations(file, layerNumbers);
        task.startTask(
                monitor -> service.evaluateModel(request, monitor),
                _ -> notifications.showMessage("Saved " + file),
                notifications::showError);
    }

    private void showFailure(Throwable failure) {
        error.set(UserFacingException.describeError(failure));
    }

    private EvaluationRequest createRequest(NetworkChoice choice) {
        EvaluationRequest request = EvaluationRequest.of(choice.path).withSplit(split.get());
        request = dataSource.get().map(request::withData).orElse(request);
        if (degradation.get().isPresent()) {
            request = request.withDegradation(
                    degradation.get().orElseThrow(), DecimalParser.parse("Level", levelText.get()));
        }
        for (var entry : noiseTexts.entrySet()) {
            if (!entry.getValue().get().isBlank()) {
                request = applyText(request, entry.getKey(), entry.getValue().get());
            }
        }
        return request;
    }

    private static <T> EvaluationRequest applyText(EvaluationRequest request, Setting<T> setting, String text) {
        return request.withSetting(setting, setting.parseFieldText(text));
    }

    private String describeChoices(NetworkChoice choice) {
        var parts = new ArrayList<>(List.of(choice.title
                + secondNetwork
                        .get()
                        .map(second -> ", compared with " + second.title)
                        .orElse("")));
        dataSource.get().map(DataSetRepository::getTitle).ifPresent(parts::add);
        parts.add(describeSplit(split.get()).toLowerCase(Locale.ROOT) + " images");
        degradation
                .get()
                .ifPresent(type -> parts.add(type.getAxisLabel().toLowerCase(Locale.ROOT) + " "
                        + levelText.get().strip()));
        noiseTexts.forEach((setting, text) -> {
            if (!text.get().isBlank()) {
                parts.add(setting.describeValue(text.get().strip()));
            }
        });
        return String.join("; ", parts);
    }

    /// Returns the label of `split` in the window.
    static String describeSplit(EvaluationSplit split) {
        return switch (split) {
            case TRAIN -> "Training";
            case TEST -> "Test";
            case ALL -> "All";
        };
    }

    private Outcome computeOutcome(
            Path modelPath,
            EvaluationRequest request,
            Optional<EvaluationRequest> secondRequest,
            String description,
            TaskMonitor monitor) {
        int networkCount = secondRequest.isPresent() ? 2 : 1;
        EvaluationResult result =
                service.evaluateModel(request, monitor.createSubtask(fraction -> fraction / networkCount));
        Optional<EvaluationResult> comparison = secondRequest.map(second -> service.evaluateModel(
                second, monitor.createSubtask(fraction -> fraction < 0 ? fraction : (1 + fraction) / 2)));
        NetworkDefinition definition =
                TrainedModel.read(modelPath).record().settings().getNetwork();
        return new Outcome(
                request,
                description,
                IntStream.range(0, definition.layers().size())
                        .mapToObj(definition::getLayerName)
                        .toList(),
                result,
                comparison.filter(second -> listImageNames(second).equals(listImageNames(result))),
                comparison
                        .map(second -> "Second network: " + second.describeAccuracy() + "\n"
                                + ErrorConsistency.describeOutcome(() -> ErrorConsistency.compare(result, second)))
                        .orElse(""));
    }

    private static List<String> listImageNames(EvaluationResult result) {
        return result.listAnswers().stream().map(EvaluationResult.Answer::image).toList();
    }
}
