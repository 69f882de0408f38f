package capacitylab.data.synthetic;

import java.util.List;
import java.util.Objects;
import java.util.function.DoubleSupplier;
import java.util.function.Function;

/// Renders 32×32 colour images of ten object classes, varied in proportions, colour, pose, size, position, lighting
/// and background.
///
/// The same random values give the same bytes on every platform. This class is thread-safe.
public final class ObjectImageRenderer {
    private static final int IMAGE_SIZE = 32;

    private record ObjectClass(String name, Function<RandomSampler, List<SolidInstance>> modelFactory) {}

    private static final List<ObjectClass> OBJECT_CLASSES = List.of(
            new ObjectClass("boat", ObjectModelFactory::createBoat),
            new ObjectClass("car", ObjectModelFactory::createCar),
            new ObjectClass("duck", ObjectModelFactory::createDuck),
            new ObjectClass("fish", ObjectModelFactory::createFish),
            new ObjectClass("house", ObjectModelFactory::createHouse),
            new ObjectClass("mug", ObjectModelFactory::createMug),
            new ObjectClass("mushroom", ObjectModelFactory::createMushroom),
            new ObjectClass("rocket", ObjectModelFactory::createRocket),
            new ObjectClass("snowman", ObjectModelFactory::createSnowman),
            new ObjectClass("tree", ObjectModelFactory::createTree));

    /// The names of the classes, in the order of their labels.
    public static final List<String> CLASS_NAMES =
            OBJECT_CLASSES.stream().map(ObjectClass::name).toList();

    private ObjectImageRenderer() {}

    /// Writes 32 × 32 × 3 bytes to `out` at `offset`, by row, column and RGB channel.
    ///
    /// @param uniform the only source of randomness; supplies values in [0, 1)
    /// @throws IndexOutOfBoundsException if `label` is not a class index, or the image does not fit in `out`
    public static void renderImage(int label, DoubleSupplier uniform, byte[] out, int offset) {
        Objects.checkIndex(label, OBJECT_CLASSES.size());
        Objects.checkFromIndexSize(offset, IMAGE_SIZE * IMAGE_SIZE * 3, out.length);
        var random = new RandomSampler(uniform);
        List<SolidInstance> parts = fitToImage(
                applyRandomPose(OBJECT_CLASSES.get(label).modelFactory().apply(random), random), random);
        new RayCaster(parts, IMAGE_SIZE)
                .renderImage(
                        new BackgroundRenderer(random, BoundingBox.computeBounds(parts))::getColourAt,
                        DirectionalLight.createRandom(random),
                        out,
                        offset);
    }

    /// Rotates, mirrors and stretches `parts`. The angles exclude end-on views, in which people could not
    /// recognise a fish or a boat. The wide roll range adds difficulty: a small network is almost perfect when the
    /// objects are nearly upright.
    private static List<SolidInstance> applyRandomPose(List<SolidInstance> parts, RandomSampler random) {
        Matrix3 pose = Matrix3.createRotation(
                        random.nextSymmetric(0.9), random.nextUniform(0.05, 0.5), random.nextSymmetric(1.1))
                .multiplyBy(Matrix3.createScale(random.nextBoolean(0.5) ? 1 : -1, random.nextUniform(0.88, 1.12), 1));
        return parts.stream().map(part -> part.transformBy(pose)).toList();
    }

    /// Scales `parts` to pixels, and moves them to a random position that is entirely inside the image.
    private static List<SolidInstance> fitToImage(List<SolidInstance> parts, RandomSampler random) {
        BoundingBox bounds = BoundingBox.computeBounds(parts);
        double scale = random.nextUniform(19, 29) / Math.max(bounds.getWidth(), bounds.getHeight());
        double x = random.nextUniform(0.5, IMAGE_SIZE - 0.5 - scale * bounds.getWidth()) - scale * bounds.left();
        double y = random.nextUniform(0.5, IMAGE_SIZE - 0.5 - scale * bounds.getHeight()) - scale * bounds.bottom();
        Matrix3 scaleMatrix = Matrix3.createScale(scale, scale, scale);
        return parts.stream()
                .map(part -> part.transformBy(scaleMatrix).translateBy(x, y, 0))
                .toList();
    }
}
