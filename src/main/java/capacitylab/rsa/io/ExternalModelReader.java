package capacitylab.rsa.io;

import capacitylab.data.repository.DataSetRepository;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;
import capacitylab.rsa.LayerRdm;
import capacitylab.rsa.Rdm;
import capacitylab.rsa.RsaConfig;
import capacitylab.rsa.StimulusList;
import capacitylab.rsa.StimulusMatch;
import capacitylab.rsa.io.ActivationFiles.NamedArray;
import capacitylab.rsa.io.ActivationReducer.Kind;
import capacitylab.task.CancellationToken;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/// Reads the activations or the RDMs that another program saved for a model's layers.
public final class ExternalModelReader {
    private static final int MAX_LIST_LENGTH = 1000;

    private final Path path;
    private final ExternalModelOptions options;
    private final StimulusList stimuli;
    private final Set<String> summary = new LinkedHashSet<>();

    private ExternalModelReader(Path path, RsaConfig config, ExternalModelOptions options) {
        this.path = path;
        this.options = options;
        stimuli = config.selectStimulusList();
    }

    /// Returns whether `file` has the extension of a format of activations or RDMs.
    public static boolean hasModelExtension(Path file) {
        return RdmDirectoryReader.isRdmFile(file);
    }

    /// Reads the file or directory at `path`, and aligns its stimuli to those of `config`.
    ///
    /// @throws UserFacingException if it has no layer for these stimuli, or its layout is ambiguous
    public static ExternalModel readModel(
            Path path, RsaConfig config, ExternalModelOptions options, CancellationToken token) {
        return RdmFileContents.translateFailures(path, () -> {
            var reader = new ExternalModelReader(path, config, options);
            if (options.contents() == ExternalModelOptions.Contents.RDMS) {
                return reader.readRdms();
            }
            return reader.interpretArrays(ActivationFiles.readArrays(
                    path,
                    new ActivationReducer(
                            reader.stimuli.count(),
                            config.metric(),
                            options.contents() == ExternalModelOptions.Contents.AUTO,
                            token)));
        });
    }

    /// Throws a [UserFacingException] if `options` name a layer that none of `models` has, unless there are no models.
    public static void requireLayers(ExternalModelOptions options, List<ExternalModel> models) {
        if (models.isEmpty()) {
            return;
        }
        List<String> layerNames = models.stream()
                .flatMap(model -> model.layers().stream())
                .map(LayerRdm::layerName)
                .toList();
        for (String name : options.listLayerNames()) {
            if (!layerNames.contains(name)) {
                throw new UserFacingException(
                        "--layers names '%s', but no external model has that layer. Without --layers, the summary lists all layers"
                                .formatted(name));
            }
        }
    }

    private ExternalModel interpretArrays(List<NamedArray> allArrays) {
        List<NamedArray> arrays = selectLayers(allArrays, NamedArray::name);
        List<NamedArray> layers = filterArrays(arrays, Kind::isActivations);
        List<NamedArray> rdms = filterArrays(arrays, Kind.RDMS::equals);
        List<NamedArray> ambiguousArrays = filterArrays(arrays, Kind.AMBIGUOUS::equals);
        if (!ambiguousArrays.isEmpty() || (!layers.isEmpty() && !rdms.isEmpty())) {
            throw new UserFacingException(
                    "it may contain RDMs, in %s, or activations. Select the layers with --layers, or specify --model-contents activations or --model-contents rdms"
                            .formatted(describeArrays(ambiguousArrays.isEmpty() ? rdms : ambiguousArrays)));
        }
        if (!rdms.isEmpty()) {
            return readRdms();
        }
        List<NamedArray> unrelatedArrays = filterArrays(arrays, Kind.UNRELATED::equals);
        if (arrays.isEmpty()) {
            throw new UserFacingException(
                    "it is not a run or an experiment, and has no array of activations or RDMs. Save each layer as an array with one row for each stimulus");
        }
        if (layers.isEmpty()) {
            throw new UserFacingException(
                    "it has no activations or RDMs of the %d stimuli of %s: it has %s. Save each layer with the stimuli on its first axis, or select other stimuli"
                            .formatted(stimuli.count(), stimuli.sourceName(), describeArrays(unrelatedArrays)));
        }
        requireOneStimulusAxis(layers);
        summary.add("Activations of %s, in this order: %s."
                .formatted(TextFormats.formatQuantity(layers.size(), "layer"), describeArrays(layers)));
        if (!unrelatedArrays.isEmpty()) {
            summary.add("Not read, since neither the first nor the last axis has length %d: %s."
                    .formatted(stimuli.count(), describeArrays(unrelatedArrays)));
        }
        if (layers.getFirst().array().kind() == Kind.STIMULI_LAST) {
            summary.add("The stimuli are on the last axis.");
        }
        List<LayerRdm> layerRdms = layers.stream().map(this::createLayerRdm).toList();
        if (layerRdms.stream().allMatch(layer -> layer.rdm().isEmpty())) {
            throw new UserFacingException(layerRdms.getFirst().errorMessage());
        }
        return createModel(layerRdms, true);
    }

    /// Rejects a file in which a layer's first axis may have the stimuli's length only by coincidence.
    private void requireOneStimulusAxis(List<NamedArray> layers) {
        List<NamedArray> transposedLayers = filterArrays(layers, Kind.STIMULI_LAST::equals);
        for (NamedArray layer : filterArrays(layers, Kind.STIMULI_FIRST::equals)) {
            if (!transposedLayers.isEmpty() && layer.array().dimensions().getLast() == stimuli.count()) {
                throw new UserFacingException(
                        "the stimuli of %s could be on its first or its last axis, since those of %s are on the last. Save every layer with the stimuli first"
                                .formatted(describeArrays(List.of(layer)), describeArrays(transposedLayers)));
            }
        }
    }

    private LayerRdm createLayerRdm(NamedArray layer) {
        var context = new ReadOptions.Context(options.readOptions(), true, OptionalInt.of(stimuli.count()));
        NameListFinder.StimulusNames names =
                new NameListFinder(layer.siblings()).findStimulusNames(stimuli.count(), List.of(), context);
        summary.addAll(names.notes());
        return new LayerRdm(
                layer.name(),
                layer.array()
                        .rdm()
                        .map(rdm -> alignStimuli(RawRdm.applyMatching(
                                new Rdm(layer.name(), rdm.copyValues(), names.names()), true, context))),
                layer.array().rdm().isPresent()
                        ? ""
                        : layer.name() + ": " + layer.array().errorMessage());
    }

    private ExternalModel readRdms() {
        RdmSet rdmSet = new RdmFile(path).readModels(options.readOptions(), OptionalInt.of(stimuli.count()));
        List<Rdm> rdms = selectLayers(rdmSet.rdms(), Rdm::getName);
        summary.add("RDMs of %s, in this order: %s."
                .formatted(
                        TextFormats.formatQuantity(rdms.size(), "layer"),
                        StringUtils.abbreviate(
                                rdms.stream().map(Rdm::getName).collect(Collectors.joining(", ")), MAX_LIST_LENGTH)));
        summary.addAll(rdmSet.summary().subList(1, rdmSet.summary().size()));
        return createModel(
                rdms.stream()
                        .map(rdm -> new LayerRdm(rdm.getName(), Optional.of(alignStimuli(rdm)), ""))
                        .toList(),
                false);
    }

    private ExternalModel createModel(List<LayerRdm> layers, boolean hasActivations) {
        String title = DataSetRepository.getTitle(path.toString());
        if (layers.size() > 1 && options.listLayerNames().isEmpty()) {
            summary.add("If that is not the order of depth, list the layers with --layers.");
        }
        return new ExternalModel(
                Files.isDirectory(path) ? title : FilenameUtils.removeExtension(title),
                layers,
                hasActivations,
                List.copyOf(summary));
    }

    private Rdm alignStimuli(Rdm rdm) {
        StimulusMatch match = StimulusMatch.matchStimuli(rdm.getStimulusList(), stimuli);
        summary.add(match.description());
        return rdm.permuteStimuli(match.sourceIndices(), stimuli.names());
    }

    /// Returns the `layers` that the options list, in that order, or all of them if the options list none of them.
    private <T> List<T> selectLayers(List<T> layers, Function<T, String> nameFunction) {
        var selectedLayers = new ArrayList<T>();
        for (String name : options.listLayerNames()) {
            layers.stream()
                    .filter(layer -> nameFunction.apply(layer).equals(name))
                    .forEach(selectedLayers::add);
        }
        return selectedLayers.isEmpty() ? layers : selectedLayers;
    }

    private static List<NamedArray> filterArrays(List<NamedArray> arrays, Predicate<Kind> kindFilter) {
        return arrays.stream()
                .filter(array -> kindFilter.test(array.array().kind()))
                .toList();
    }

    private static String describeArrays(List<NamedArray> arrays) {
        return StringUtils.abbreviate(
                arrays.stream()
                        .map(array -> array.name() + " ("
                                + StringUtils.join(array.array().dimensions(), "×") + ")")
                        .collect(Collectors.joining(", ")),
                MAX_LIST_LENGTH);
    }
}
