package capacitylab.evaluation;

import capacitylab.engine.TrainingEngine;
import capacitylab.error.UserFacingException;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.numpy.NpzWriter;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.OperationGraph;
import capacitylab.task.CancellationToken;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// Collects the activations of an evaluation batch by batch, and writes them to an [ActivationArchive].
final class ActivationWriter implements AutoCloseable {
    private final NpzWriter npzWriter;
    private final EvaluationImages images;
    private final Map<Integer, NpzWriter.FloatArray> arraysByLayerIndex = new LinkedHashMap<>();

    /// Creates a writer for the activations of `graph` on `images`.
    ///
    /// @throws UserFacingException if a layer number is out of range, or the disk has too little free space
    ActivationWriter(ActivationArchive archive, OperationGraph graph, EvaluationImages images) {
        this.images = images;
        int hiddenLayerCount = graph.getOutputNode().layerIndex();
        List<Integer> layerNumbers = archive.layerNumbers().isEmpty()
                ? IntStream.rangeClosed(1, hiddenLayerCount).boxed().toList()
                : archive.layerNumbers();
        layerNumbers.forEach(number -> Ranges.requireRange("A layer number", number, 1, hiddenLayerCount));
        npzWriter = new NpzWriter(archive.file());
        int imageCount = images.entries().size();
        for (int number : layerNumbers) {
            FeatureMapShape shape = graph.getLayerNodes(number - 1).getLast().shape();
            arraysByLayerIndex.put(
                    number - 1,
                    npzWriter.addFloatArray(
                            "layer_" + number,
                            shape.getPixelCount() == 1
                                    ? List.of(imageCount, shape.channels())
                                    : List.of(imageCount, shape.height(), shape.width(), shape.channels())));
        }
        long requiredBytes = npzWriter.computeRequiredBytes();
        long freeBytes = npzWriter.getFreeBytes();
        if (requiredBytes > freeBytes) {
            throw new UserFacingException("Writing %s needs %s, but its disk has %s free. Choose fewer layers"
                    .formatted(
                            archive.file(),
                            TextFormats.formatBytes(requiredBytes),
                            TextFormats.formatBytes(freeBytes)));
        }
    }

    /// Appends the activations of the batch that `engine` evaluated last.
    void appendActivations(TrainingEngine engine) {
        arraysByLayerIndex.forEach((layerIndex, array) -> array.appendValues(engine.readActivations(layerIndex)));
    }

    /// Adds the logits, names and labels, and writes the file atomically.
    void writeArchive(Predictions predictions, CancellationToken token) {
        List<EvaluationImages.Entry> entries = images.entries();
        NpzWriter.FloatArray logits = npzWriter.addFloatArray(
                "logits", List.of(entries.size(), images.classNames().size()));
        IntStream.range(0, entries.size()).forEach(index -> logits.appendValues(predictions.getLogits(index)));
        npzWriter.addStrings(
                "image_names",
                entries.stream().map(EvaluationImages.Entry::name).toList());
        npzWriter.addIntegers(
                "labels",
                entries.stream().mapToInt(EvaluationImages.Entry::label).toArray());
        npzWriter.addIntegers(
                "predictions",
                IntStream.range(0, entries.size())
                        .map(predictions::getPrediction)
                        .toArray());
        npzWriter.addStrings("class_names", images.classNames());
        npzWriter.writeFile(token);
    }

    @Override
    public void close() {
        npzWriter.close();
    }
}
