package capacitylab.data.synthetic;

import capacitylab.random.RandomKey;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Renders shaded, unnamed objects on neutral grey. No two have both the same body and the same colour.
public final class NovelObjectRenderer {
    private static final int BODY_TYPE_COUNT = 8;
    private static final int HUE_COUNT = 12;
    public static final int OBJECT_COUNT = BODY_TYPE_COUNT * HUE_COUNT;

    private static final double FULL_TURN = 2 * Math.PI;
    private static final RgbColour GREY = new RgbColour(128 / 255.0, 128 / 255.0, 128 / 255.0);

    private NovelObjectRenderer() {}

    /// Returns the RGB bytes of object `index`, by row and column. Its geometry and colours do not depend on
    /// `imageSize`.
    public static byte[] renderObject(int index, int imageSize) {
        var random = new RandomSampler(new RandomKey(0x0DD17E5)
                .deriveChild(Objects.checkIndex(index, OBJECT_COUNT))
                .createGenerator()::nextDouble);
        int hueIndex = index / BODY_TYPE_COUNT;
        RgbColour mainColour = RgbColour.fromHsv(
                (double) hueIndex / HUE_COUNT, hueIndex % 2 == 0 ? 0.85 : 0.6, hueIndex % 2 == 0 ? 0.85 : 1);
        RgbColour accentColour = random.nextBoolean(0.25)
                ? RgbColour.WHITE
                : RgbColour.fromHsv(
                        (double) hueIndex / HUE_COUNT + random.nextUniform(0.25, 0.75),
                        0.75,
                        random.nextUniform(0.6, 1));
        Matrix3 pose = Matrix3.createRotation(
                random.nextSymmetric(0.5), random.nextUniform(0.2, 0.5), random.nextSymmetric(0.9));
        List<SolidInstance> parts = Stream.concat(
                        createBody(index % BODY_TYPE_COUNT, createTexture(mainColour, accentColour, random), random),
                        createLimbs((index + hueIndex) % 5, accentColour, random))
                .map(part -> part.transformBy(pose))
                .toList();
        BoundingBox bounds = BoundingBox.computeBounds(parts);
        double scale = 0.92 * imageSize / Math.max(bounds.getWidth(), bounds.getHeight());
        List<SolidInstance> fittedParts = parts.stream()
                .map(part -> part.translateBy(
                                -(bounds.left() + bounds.right()) / 2, -(bounds.bottom() + bounds.top()) / 2, 0)
                        .transformBy(Matrix3.createScale(scale, scale, scale))
                        .translateBy(imageSize / 2.0, imageSize / 2.0, 0))
                .toList();
        byte[] pixels = new byte[3 * imageSize * imageSize];
        new RayCaster(fittedParts, imageSize)
                .renderImage((_, _) -> GREY, DirectionalLight.createRandom(random), pixels, 0);
        return pixels;
    }

    private static SurfaceTexture createTexture(RgbColour mainColour, RgbColour accentColour, RandomSampler random) {
        double patternType = random.nextUniform(0, 4);
        double frequency = random.nextUniform(6, 10);
        return point -> (patternType < 1 && StrictMath.sin(frequency * point.y()) > 0.55)
                        || (patternType > 3
                                && StrictMath.sin(frequency * point.x()) * StrictMath.sin(frequency * point.y()) > 0.6)
                ? accentColour
                : mainColour;
    }

    private static Stream<SolidInstance> createBody(int bodyType, SurfaceTexture texture, RandomSampler random) {
        double size = random.nextUniform(0.8, 1.1);
        return switch (bodyType) {
            case 0 -> Stream.of(SolidInstance.of(ConvexSolid.SPHERE, texture, 0.6, 0.85 * size, 0.6));
            case 1 ->
                Stream.of(SolidInstance.of(new ConvexSolid.Frustum(0.35, 0.5), texture, 0.75, 0.7 * size, 0.5)
                        .applyShear(random.nextSymmetric(0.5)));
            case 2 ->
                Stream.of(-1, 1)
                        .map(end -> SolidInstance.of(new ConvexSolid.Cone(0.25), texture, 0.7, -end * 0.4 * size, 0.7)
                                .translateBy(0, end * 0.4 * size, 0));
            case 3 ->
                IntStream.range(0, 40)
                        .mapToObj(i -> SolidInstance.createSphere(texture, 0.24)
                                .translateBy(0.62 * size, 0, 0)
                                .applyRoll(i * FULL_TURN / 40));
            case 4 ->
                IntStream.range(-2, 3)
                        .mapToObj(i -> SolidInstance.of(
                                        ConvexSolid.SPHERE,
                                        texture,
                                        0.7 - 0.12 * Math.abs(i + 1),
                                        0.18,
                                        0.7 - 0.12 * Math.abs(i + 1))
                                .translateBy(0, 0.3 * size * i, 0));
            case 5 ->
                IntStream.range(-30, 30)
                        .mapToObj(i -> SolidInstance.createSphere(texture, 0.2)
                                .translateBy(0.45, 0.027 * size * i, 0)
                                .applyYaw(0.24 * i));
            case 6 ->
                IntStream.range(0, 3)
                        .mapToObj(i -> SolidInstance.of(ConvexSolid.SPHERE, texture, 0.33, 0.55 * size, 0.33)
                                .translateBy(0, 0.45, 0)
                                .applyRoll(i * FULL_TURN / 3));
            default ->
                IntStream.range(-1, 2)
                        .mapToObj(i -> SolidInstance.of(ConvexSolid.BOX, texture, 0.5, 0.24 * size, 0.3)
                                .applyYaw(0.7 * i)
                                .translateBy(0.22 * i, 0.48 * size * i, 0));
        };
    }

    /// Returns limbs that start at the centre, so that they intersect every body.
    private static Stream<SolidInstance> createLimbs(int limbType, RgbColour colour, RandomSampler random) {
        int limbCount = (int) random.nextUniform(2, 7);
        double angleStep = random.nextBoolean(0.5) ? FULL_TURN / limbCount : random.nextUniform(0.5, 0.75);
        double startAngle = random.nextUniform(0, FULL_TURN);
        List<SolidInstance> limb = switch (limbType) {
            case 0 ->
                List.of(SolidInstance.of(ConvexSolid.CONE, colour, 0.24, 0.7, 0.24)
                        .translateBy(0, 0.7, 0));
            case 1 ->
                List.of(
                        SolidInstance.of(ConvexSolid.CYLINDER, colour, 0.055, 0.55, 0.055)
                                .translateBy(0, 0.55, 0),
                        SolidInstance.createSphere(colour, 0.19).translateBy(0, 1.15, 0));
            case 2 ->
                List.of(SolidInstance.of(ConvexSolid.SPHERE, colour, 0.24, 0.68, 0.07)
                        .translateBy(0, 0.68, 0));
            case 3 ->
                List.of(
                        SolidInstance.of(ConvexSolid.CYLINDER, colour, 0.07, 0.5, 0.07)
                                .translateBy(0, 0.5, 0),
                        SolidInstance.of(new ConvexSolid.Cone(0.25), colour, 0.26, -0.16, 0.26)
                                .translateBy(0, 1.12, 0));
            default ->
                List.of(
                        SolidInstance.of(ConvexSolid.BOX, colour, 0.08, 0.58, 0.08)
                                .translateBy(0, 0.58, 0),
                        SolidInstance.of(ConvexSolid.BOX, colour, 0.22, 0.08, 0.08)
                                .translateBy(0.14, 1.16, 0));
        };
        return IntStream.range(0, limbCount)
                .boxed()
                .flatMap(i -> limb.stream().map(part -> part.applyRoll(startAngle + i * angleStep)));
    }
}
