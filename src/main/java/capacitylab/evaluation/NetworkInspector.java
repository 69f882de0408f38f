package capacitylab.evaluation;

import capacitylab.data.DataSplit;
import capacitylab.data.DataSubset;
import capacitylab.data.ImageSource;
import capacitylab.data.LabelledImages;
import capacitylab.engine.Batch;
import capacitylab.engine.ModelState;
import capacitylab.engine.cpu.CpuKernels;
import capacitylab.engine.plan.PlannedEngine;
import capacitylab.error.UserFacingException;
import capacitylab.evaluation.InspectionResult.Tile;
import capacitylab.model.BatchNormCalibration;
import capacitylab.model.NoiseFreeStatistics;
import capacitylab.network.FeatureMapShape;
import capacitylab.network.Operation;
import capacitylab.network.OperationGraph;
import capacitylab.network.ParameterSpec;
import capacitylab.random.GaussianGenerator;
import capacitylab.random.RunRandomKeys;
import capacitylab.run.RunRecord;
import capacitylab.run.RunStatus;
import java.util.Arrays;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Inspects a run's network on the CPU, without modifying the run.
public final class NetworkInspector implements AutoCloseable {
    /// About one second of computation on a laptop, in units of [OperationGraph#estimateCost].
    private static final long MAX_COST = 30_000_000_000L;

    private static final int MAX_IMAGE_COUNT = 1000;
    private static final int MAX_NOISE_IMAGE_COUNT = 32;
    private static final int CALIBRATION_IMAGE_COUNT = 200;

    /// Values below this fraction of a receptive field's largest magnitude are treated as rounding error.
    private static final double ROUNDING_TOLERANCE = 1e-4;

    private final RunRecord record;
    private final DataSubset sample;
    private final ModelState state;
    private final OperationGraph graph;
    private final RunRandomKeys randomKeys;
    private final int imageCount;
    private final int batchSize;
    private final int threadCount;
    private final PlannedEngine engine;

    /// Creates an inspector that computes on `threadCount` threads.
    ///
    /// @throws UserFacingException if `sample` is not the data that `record` was trained on
    public NetworkInspector(RunRecord record, ModelState state, DataSubset sample, int threadCount) {
        record.requireTrainedOn(sample);
        this.record = record;
        this.sample = sample;
        this.state = state;
        this.threadCount = threadCount;
        graph = record.buildGraph();
        randomKeys = new RunRandomKeys(record.settings().getSeed());
        imageCount = Math.clamp(MAX_COST / graph.estimateCost(), 16, MAX_IMAGE_COUNT);
        batchSize = Math.clamp(imageCount / 4, 8, 50);
        engine = PlannedEngine.createForInspection(graph, batchSize, new CpuKernels(threadCount));
    }

    /// Computes the result that `request` specifies. Its layer, page and image index are clamped or wrapped into
    /// range.
    public InspectionResult runInspection(InspectionRequest request) {
        int layer = Math.clamp(request.layer(), 0, graph.getOutputNode().layerIndex());
        return switch (request.aspect()) {
            case FILTERS -> extractFilters();
            case RECEPTIVE_FIELDS -> computeReceptiveFields(layer, listPageUnits(layer, request.page()));
            case FEATURE_MAPS ->
                computeFeatureMaps(
                        layer, listPageUnits(layer, request.page()), loadImages(request.split()), request.image());
            case SIGNAL_TO_NOISE -> computeVariances(loadImages(request.split()));
            case CONFUSION -> computeConfusionMatrix(request.split());
        };
    }

    @Override
    public void close() {
        engine.close();
    }

    /// Loads the statistics for responses without noise.
    private void loadNoiseFreeStatistics() {
        engine.restoreState(NoiseFreeStatistics.selectState(graph, state, record.getCurrentSigma())
                .filter(_ -> record.status() == RunStatus.FINISHED)
                .orElseGet(() -> measureState(BatchNormCalibration.disableTestNoise(graph))));
    }

    /// Loads the statistics for responses with all training-time noise. Test-time noise may be a subset of it.
    private void loadTrainingStatistics() {
        OperationGraph noisyGraph = BatchNormCalibration.enableTrainingNoise(graph);
        if (listNoise(noisyGraph).equals(listNoise(graph))) {
            loadTestStatistics();
        } else {
            engine.restoreState(measureState(noisyGraph));
        }
    }

    /// Loads the statistics for responses with test-time noise. The stored statistics of an unfinished run are
    /// stale, so they are measured again.
    private void loadTestStatistics() {
        engine.restoreState(record.status() == RunStatus.FINISHED ? state : measureState(graph));
    }

    /// Returns the state with its statistics measured under the test-time noise of `graphVariant`. Frozen layers
    /// keep their statistics if that noise equals the run's.
    private ModelState measureState(OperationGraph graphVariant) {
        List<Batch> batches =
                createBatches(loadImages(DataSplit.TRAINING), Math.min(imageCount, CALIBRATION_IMAGE_COUNT), 0).stream()
                        .filter(imageBatch -> imageBatch.getImageCount() > 1)
                        .toList();
        return BatchNormCalibration.replaceTensors(
                state,
                listNoise(graphVariant).equals(listNoise(graph))
                        ? BatchNormCalibration.measureStatistics(engine, graph, state, batches)
                        : BatchNormCalibration.measureStatistics(graphVariant, state, batches, threadCount));
    }

    private List<Operation.Noise> listNoise(OperationGraph graphVariant) {
        return BatchNormCalibration.listNoiseBeforeNorms(graphVariant, record.getCurrentSigma());
    }

    private InspectionResult extractFilters() {
        ParameterSpec parameter = graph.findFirstFilters()
                .orElseThrow(
                        () -> new UserFacingException(
                                "This network does not start with a standard convolution. Inspect its receptive fields instead"));
        float[] weights = state.getTensor(parameter.name());
        int kernelSize = parameter.shape().getFirst();
        int filterCount = parameter.shape().getLast();
        return new InspectionResult.ReceptiveFields(
                "First-layer filters" + (filterCount > 256 ? " 1 to 256" : ""),
                IntStream.range(0, Math.min(256, filterCount))
                        .mapToObj(unit -> Tile.extract(
                                formatUnitLabel(unit),
                                kernelSize,
                                3,
                                (y, x, c) -> weights[((y * kernelSize + x) * 3 + c) * filterCount + unit]))
                        .toList());
    }

    /// Returns receptive fields, each the mean input gradient of a central unit over images of Gaussian noise. By
    /// Stein's lemma this is proportional to what reverse correlation measures in a neuron, and it needs far fewer
    /// images.
    private InspectionResult computeReceptiveFields(int layer, List<Integer> units) {
        loadNoiseFreeStatistics();
        FeatureMapShape shape = getLayerShape(layer);
        int imageSize = graph.getInputShape().width();
        int inputLength = graph.getInputShape().getElementCount();
        int centreOffset = (shape.height() / 2 * shape.width() + shape.width() / 2) * shape.channels();
        int imagesPerUnit = Math.clamp(imageCount / 2 / units.size(), 1, MAX_NOISE_IMAGE_COUNT);
        var noiseImages = new LabelledImages(
                new ImageSource.RandomPixels(randomKeys.getInspectionKey().deriveChild(0)),
                new int[imagesPerUnit * units.size()]);
        float[][] fields = new float[units.size()][inputLength];
        for (Batch imageBatch : createBatches(noiseImages, noiseImages.getImageCount(), 0)) {
            float[] outputGradient = new float[imageBatch.getImageCount() * shape.getElementCount()];
            IntStream.range(0, imageBatch.getImageCount())
                    .forEach(batchIndex -> outputGradient[
                                    batchIndex * shape.getElementCount()
                                            + centreOffset
                                            + units.get(imageBatch.indices().get(batchIndex) / imagesPerUnit)] =
                            1f / imagesPerUnit);
            float[] gradient = engine.computeImageGradient(imageBatch, layer, outputGradient);
            for (int i = 0; i < gradient.length; i++) {
                fields[imageBatch.indices().get(i / inputLength) / imagesPerUnit][i % inputLength] += gradient[i];
            }
        }
        IntSummaryStatistics coordinateRange = Stream.of(fields)
                .flatMapToInt(NetworkInspector::findSignificantIndices)
                .flatMap(i -> IntStream.of(i / 3 / imageSize, i / 3 % imageSize))
                .summaryStatistics();
        int minCoordinate = coordinateRange.getCount() == 0 ? 0 : coordinateRange.getMin();
        int extent = coordinateRange.getCount() == 0 ? imageSize : coordinateRange.getMax() - minCoordinate + 1;
        return new InspectionResult.ReceptiveFields(
                "Receptive fields, %d×%d pixels, in %s".formatted(extent, extent, getLayerName(layer)),
                IntStream.range(0, units.size())
                        .mapToObj(i -> Tile.extract(
                                formatUnitLabel(units.get(i)),
                                extent,
                                3,
                                (y, x, c) -> fields[i][((minCoordinate + y) * imageSize + minCoordinate + x) * 3 + c]))
                        .toList());
    }

    /// Returns the indices of the values of `field` that exceed rounding error, which Winograd convolution
    /// produces outside a unit's receptive field.
    private static IntStream findSignificantIndices(float[] field) {
        double threshold = ROUNDING_TOLERANCE
                * IntStream.range(0, field.length)
                        .mapToDouble(i -> Math.abs(field[i]))
                        .max()
                        .orElseThrow();
        return IntStream.range(0, field.length).filter(i -> Math.abs(field[i]) > threshold);
    }

    private InspectionResult computeFeatureMaps(int layer, List<Integer> units, LabelledImages data, int imageIndex) {
        int index = Math.floorMod(imageIndex, data.getImageCount());
        var imageBatch = new Batch(
                data,
                List.of(index),
                (float) record.getCurrentSigma(),
                randomKeys.getInspectionKey().deriveChild(1));
        int imageSize = data.getImages().getImageSize();
        float[] pixels = new float[3 * imageSize * imageSize];
        data.getImages().readImage(index, pixels, new GaussianGenerator());
        Tile image = Tile.extract(
                getClassNames().get(data.getLabel(index)),
                imageSize,
                3,
                (y, x, c) -> pixels[(y * imageSize + x) * 3 + c]);
        loadNoiseFreeStatistics();
        List<Tile> noiseFreeTiles = computeTiles(imageBatch, false, layer, units);
        loadTrainingStatistics();
        return new InspectionResult.FeatureMaps(
                getLayerName(layer), image, noiseFreeTiles, computeTiles(imageBatch, true, layer, units));
    }

    private List<Tile> computeTiles(Batch imageBatch, boolean noisy, int layer, List<Integer> units) {
        engine.runForwardPass(imageBatch, noisy);
        float[] values = engine.readActivations(layer);
        FeatureMapShape shape = getLayerShape(layer);
        if (shape.getPixelCount() == 1) {
            int gridSize = (int) Math.ceil(Math.sqrt(values.length));
            return List.of(Tile.extract(
                    "all units",
                    gridSize,
                    1,
                    (y, x, _) -> y * gridSize + x < values.length ? values[y * gridSize + x] : 0));
        }
        return units.stream()
                .map(unit -> Tile.extract(
                        formatUnitLabel(unit),
                        shape.width(),
                        1,
                        (y, x, _) -> values[(y * shape.width() + x) * shape.channels() + unit]))
                .toList();
    }

    /// Presents each image twice. The covariance of the two responses estimates the signal, and their difference
    /// estimates the noise.
    private InspectionResult computeVariances(LabelledImages data) {
        loadTrainingStatistics();
        List<SignalNoiseEstimator> estimators = IntStream.rangeClosed(
                        0, graph.getOutputNode().layerIndex())
                .mapToObj(layer -> new SignalNoiseEstimator(getLayerShape(layer).getElementCount()))
                .toList();
        int count = Math.min(data.getImageCount(), Math.min(imageCount / 2, 200));
        List<Batch> secondBatches = createBatches(data, count, 2);
        for (Batch imageBatch : createBatches(data, count, 1)) {
            engine.runForwardPass(imageBatch, true);
            List<float[]> firstResponses = IntStream.range(0, estimators.size())
                    .mapToObj(engine::readActivations)
                    .toList();
            engine.runForwardPass(secondBatches.get(imageBatch.indices().getFirst() / batchSize), true);
            IntStream.range(0, estimators.size())
                    .forEach(layer -> estimators
                            .get(layer)
                            .addResponses(firstResponses.get(layer), engine.readActivations(layer)));
        }
        if (estimators.stream().allMatch(layer -> layer.computeNoiseVariance() == 0)) {
            throw new UserFacingException("This run has no noise. Choose a run that has noise");
        }
        return new InspectionResult.SignalNoiseVariances(
                count,
                IntStream.range(0, estimators.size())
                        .mapToObj(layer -> new InspectionResult.LayerVariances(
                                getLayerName(layer),
                                estimators.get(layer).computeSignalVariance(),
                                estimators.get(layer).computeNoiseVariance()))
                        .toList());
    }

    private InspectionResult computeConfusionMatrix(DataSplit split) {
        loadTestStatistics();
        int classCount = getClassNames().size();
        int[][] counts = new int[classCount][classCount];
        LabelledImages images = loadImages(split);
        Predictions predictions = Predictions.compute(engine, graph, createBatches(images, imageCount, 3), () -> {});
        for (int index = 0; index < predictions.getImageCount(); index++) {
            counts[images.getLabel(index)][predictions.getPrediction(index)]++;
        }
        return new InspectionResult.ConfusionMatrix(
                split,
                getClassNames(),
                Stream.of(counts)
                        .map(row -> Arrays.stream(row).boxed().toList())
                        .toList());
    }

    /// Returns the first `count` images of `data` in batches, with the noise stream `streamIndex`.
    private List<Batch> createBatches(LabelledImages data, int count, int streamIndex) {
        int[] order = IntStream.range(0, Math.min(count, data.getImageCount())).toArray();
        return Batch.createBatches(
                data,
                order,
                batchSize,
                record.getCurrentSigma(),
                randomKeys.getInspectionKey().deriveChild(2 + streamIndex));
    }

    private LabelledImages loadImages(DataSplit split) {
        return EvaluationImages.loadRunImages(record.settings(), sample, split);
    }

    private List<Integer> listPageUnits(int layer, int page) {
        int channels = getLayerShape(layer).channels();
        int firstUnit = Math.floorMod(page, Math.ceilDiv(channels, InspectionRequest.UNITS_PER_PAGE))
                * InspectionRequest.UNITS_PER_PAGE;
        return IntStream.range(firstUnit, Math.min(channels, firstUnit + InspectionRequest.UNITS_PER_PAGE))
                .boxed()
                .toList();
    }

    private List<String> getClassNames() {
        return sample.getIdentity().names();
    }

    private FeatureMapShape getLayerShape(int layer) {
        return graph.getLayerNodes(layer).getLast().shape();
    }

    private String getLayerName(int layer) {
        return record.settings().getNetwork().getLayerName(layer);
    }

    private static String formatUnitLabel(int unit) {
        return String.valueOf(unit + 1);
    }
}
