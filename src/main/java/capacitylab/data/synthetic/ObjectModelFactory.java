package capacitylab.data.synthetic;

import static capacitylab.data.synthetic.ConvexSolid.BOX;
import static capacitylab.data.synthetic.ConvexSolid.CONE;
import static capacitylab.data.synthetic.ConvexSolid.CYLINDER;
import static capacitylab.data.synthetic.ConvexSolid.DOME;
import static capacitylab.data.synthetic.ConvexSolid.SPHERE;
import static capacitylab.data.synthetic.ConvexSolid.WEDGE;
import static capacitylab.data.synthetic.RgbColour.BLACK;
import static capacitylab.data.synthetic.RgbColour.WHITE;

import java.util.ArrayList;
import java.util.List;

/// Builds the ten objects, each upright, at an arbitrary scale, and with its most recognisable side towards +z.
/// Proportions and colours vary, so that neither outline nor colour alone identifies the class.
final class ObjectModelFactory {
    private static final double QUARTER_TURN = Math.PI / 2;
    private static final RgbColour ORANGE = new RgbColour(1, 0.5, 0.08);
    private static final RgbColour YELLOW = new RgbColour(1, 0.88, 0.3);
    private static final RgbColour WOOD = new RgbColour(0.45, 0.27, 0.14);
    private static final RgbColour GLASS = new RgbColour(0.12, 0.24, 0.4);

    private ObjectModelFactory() {}

    static List<SolidInstance> createBoat(RandomSampler random) {
        RgbColour hullColour = random.nextVividColour();
        RgbColour deckColour = random.nextColour();
        SurfaceTexture hullTexture = p -> p.y() < -0.999 ? deckColour : p.y() < -0.55 ? WHITE : hullColour;
        double mastHalfHeight = random.nextUniform(0.6, 0.85);
        SurfaceTexture sailTexture =
                random.nextBoolean(0.65) ? random.nextColour() : createStripes(WHITE, random.nextVividColour(), 2.5);
        return List.of(
                SolidInstance.of(new ConvexSolid.Cone(0.62), hullTexture, 1.1, -0.22, 0.42)
                        .translateBy(0, -0.22, 0),
                SolidInstance.of(CYLINDER, WOOD, 0.04, mastHalfHeight + 0.12, 0.04)
                        .translateBy(0.1, mastHalfHeight + 0.12, 0),
                SolidInstance.of(WEDGE, sailTexture, 0.46, mastHalfHeight, 0.02)
                        .applyShear(0.23 / mastHalfHeight)
                        .translateBy(-0.2, mastHalfHeight + 0.16, 0),
                SolidInstance.of(WEDGE, random.nextColour(), 0.36, 0.8 * mastHalfHeight, 0.02)
                        .applyShear(-0.225 / mastHalfHeight)
                        .translateBy(0.38, 0.8 * mastHalfHeight + 0.16, 0));
    }

    static List<SolidInstance> createCar(RandomSampler random) {
        RgbColour bodyColour = random.nextColour();
        double cabinHalfWidth = random.nextUniform(0.52, 0.72);
        double cabinHalfHeight = random.nextUniform(0.19, 0.28);
        double wheelRadius = random.nextUniform(0.24, 0.32);
        RgbColour glassColour = GLASS.multiplyBy(random.nextUniform(1, 3.5));
        SurfaceTexture cabinTexture =
                p -> p.y() < 0.7 && p.y() > -0.85 && Math.abs(p.x()) > 0.08 ? glassColour : bodyColour;
        SurfaceTexture bodyTexture =
                p -> Math.abs(p.x()) > 0.9 && Math.abs(p.z()) > 0.5 && Math.abs(p.y()) < 0.5 ? YELLOW : bodyColour;
        RgbColour tyreColour = BLACK.multiplyBy(random.nextUniform(1, 3));
        RgbColour hubColour = random.nextColour();
        SurfaceTexture wheelTexture = p -> p.x() * p.x() + p.z() * p.z() < 0.22 ? hubColour : tyreColour;
        var parts = new ArrayList<SolidInstance>();
        parts.add(SolidInstance.of(new ConvexSolid.Frustum(0.95, 0.95), bodyTexture, 1, 0.2, 0.45));
        parts.add(SolidInstance.of(
                        new ConvexSolid.Frustum(0.65, 0.85), cabinTexture, cabinHalfWidth, cabinHalfHeight, 0.42)
                .translateBy(-0.14, 0.2 + cabinHalfHeight, 0));
        SolidInstance wheelPart = SolidInstance.of(CYLINDER, wheelTexture, wheelRadius, 0.08, wheelRadius)
                .applyPitch(QUARTER_TURN);
        for (int i = 0; i < 4; i++) {
            parts.add(wheelPart.translateBy(i < 2 ? -0.56 : 0.56, -0.2, i % 2 == 0 ? -0.42 : 0.42));
        }
        return parts;
    }

    static List<SolidInstance> createDuck(RandomSampler random) {
        RgbColour bodyColour = random.nextBoolean(0.25) ? random.nextVividColour(0.1, 0.16) : random.nextColour();
        RgbColour headColour = random.nextBoolean(0.7)
                ? bodyColour
                : random.nextVividColour(0.33, 0.48).multiplyBy(0.7);
        double headY = random.nextUniform(0.72, 0.98);
        return List.of(
                SolidInstance.of(SPHERE, bodyColour, 0.85, random.nextUniform(0.45, 0.58), 0.58),
                SolidInstance.of(CONE, bodyColour, 0.33, 0.36, 0.33)
                        .applyRoll(0.9)
                        .translateBy(-0.8, 0.3, 0),
                SolidInstance.of(SPHERE, bodyColour.multiplyBy(0.82), 0.48, 0.27, 0.2)
                        .applyRoll(-0.25)
                        .translateBy(-0.1, 0.05, 0.46),
                SolidInstance.of(CYLINDER, headColour, 0.22, 0.3, 0.22).translateBy(0.45, 0.45, 0),
                SolidInstance.createSphere(headColour, 0.39).translateBy(0.48, headY, 0),
                SolidInstance.of(SPHERE, ORANGE, 0.34, 0.11, 0.2).translateBy(0.9, headY - 0.08, 0),
                SolidInstance.createSphere(BLACK, 0.085).translateBy(0.62, headY + 0.1, 0.3));
    }

    static List<SolidInstance> createFish(RandomSampler random) {
        RgbColour bodyColour = random.nextColour();
        RgbColour finColour = random.nextBoolean(0.5) ? bodyColour : random.nextVividColour();
        SurfaceTexture stripeTexture = createStripes(
                bodyColour, random.nextBoolean(0.6) ? random.nextPaleColour() : bodyColour, random.nextUniform(2, 3.2));
        SurfaceTexture bodyTexture = p -> p.y() < -0.4 ? bodyColour : stripeTexture.getColourAt(p);
        double height = random.nextUniform(0.42, 0.68);
        return List.of(
                SolidInstance.of(SPHERE, bodyTexture, height, 0.85, 0.28).applyRoll(QUARTER_TURN),
                SolidInstance.of(CONE, finColour, random.nextUniform(0.4, 0.58), 0.36, 0.06)
                        .applyRoll(-QUARTER_TURN)
                        .translateBy(-0.92, 0, 0),
                SolidInstance.of(CONE, finColour, 0.4, 0.22, 0.05)
                        .applyShear(-1)
                        .translateBy(-0.1, height + 0.1, 0),
                SolidInstance.of(CONE, finColour, 0.24, -0.17, 0.05)
                        .applyShear(1)
                        .translateBy(-0.1, -height - 0.06, 0),
                SolidInstance.createSphere(WHITE, 0.17).translateBy(0.5, 0.1, 0.14),
                SolidInstance.createSphere(BLACK, 0.1).translateBy(0.52, 0.1, 0.25));
    }

    static List<SolidInstance> createHouse(RandomSampler random) {
        RgbColour wallColour = random.nextColour();
        RgbColour roofColour = random.nextVividColour().multiplyBy(0.8);
        RgbColour windowColour = random.nextBoolean(0.7) ? GLASS : YELLOW;
        double height = random.nextUniform(0.45, 0.7);
        double roofHalfHeight = random.nextUniform(0.3, 0.45);
        SurfaceTexture wallTexture = p -> {
            boolean isFrontFace = p.z() > 0.999;
            if (isFrontFace && Math.abs(p.x() + 0.4) < 0.25 && p.y() < 0.4) {
                return WOOD;
            }
            double windowOffset = isFrontFace ? p.x() - 0.42 : Math.abs(p.z()) - 0.45;
            return Math.abs(windowOffset) < 0.25 && Math.abs(p.y() - 0.05) < 0.35 ? windowColour : wallColour;
        };
        ConvexSolid roofSolid =
                random.nextBoolean(0.5) ? WEDGE : new ConvexSolid.Frustum(random.nextUniform(0, 0.6), 0);
        return List.of(
                SolidInstance.of(BOX, wallTexture, 0.75, height, 0.65),
                SolidInstance.of(roofSolid, roofColour, 0.95, roofHalfHeight, 0.76)
                        .translateBy(0, height + roofHalfHeight, 0),
                SolidInstance.of(BOX, WOOD.multiplyBy(1.3), 0.11, roofHalfHeight, 0.11)
                        .translateBy(0.45, height + roofHalfHeight + 0.04, 0));
    }

    static List<SolidInstance> createMug(RandomSampler random) {
        RgbColour glazeColour = random.nextColour();
        SurfaceTexture wallTexture = createStripes(
                glazeColour,
                random.nextBoolean(0.5) ? glazeColour : random.nextPaleColour(),
                random.nextUniform(1, 2.5));
        RgbColour interiorColour = random.nextBoolean(0.4) ? WOOD.multiplyBy(0.7) : glazeColour.multiplyBy(0.45);
        RgbColour rimColour = glazeColour.interpolateTo(WHITE, random.nextUniform(0.2, 1));
        SurfaceTexture cupTexture = p -> p.y() < 0.999
                ? wallTexture.getColourAt(p)
                : p.x() * p.x() + p.z() * p.z() < 0.66 ? interiorColour : rimColour;
        var parts = new ArrayList<SolidInstance>();
        parts.add(SolidInstance.of(CYLINDER, cupTexture, 0.62, random.nextUniform(0.55, 0.8), 0.62)
                .applyPitch(0.2));
        SolidInstance handleSegment =
                SolidInstance.of(CYLINDER, glazeColour, 0.095, 0.15, 0.095).translateBy(0.38, 0, 0);
        for (int i = -3; i <= 3; i++) {
            parts.add(handleSegment.applyRoll(0.58 * i).translateBy(0.72, 0, 0));
        }
        return parts;
    }

    static List<SolidInstance> createMushroom(RandomSampler random) {
        RgbColour capColour = random.nextBoolean(0.25) ? random.nextVividColour(-0.03, 0.1) : random.nextVividColour();
        double spotRadiusSquared = random.nextBoolean(0.6) ? 0.075 : 0;
        double shift = random.nextUniform(0, 1);
        SurfaceTexture capTexture = p -> {
            double row = 2.1 * p.y() + 0.6 * p.z();
            double u = getFractionalPart(1.7 * p.x() + shift + Math.floor(row) / 2) - 0.5;
            double v = getFractionalPart(row) - 0.5;
            return u * u + v * v < spotRadiusSquared ? WHITE : capColour;
        };
        double width = random.nextUniform(0.8, 1.05);
        double stemHalfHeight = random.nextUniform(0.42, 0.62);
        return List.of(
                SolidInstance.of(DOME, capTexture, width, random.nextUniform(0.55, 0.85), width)
                        .applyPitch(-0.2),
                SolidInstance.of(new ConvexSolid.Cone(0.7), random.nextPaleColour(), 0.36, stemHalfHeight, 0.36)
                        .translateBy(0, -stemHalfHeight, 0));
    }

    static List<SolidInstance> createRocket(RandomSampler random) {
        RgbColour trimColour = random.nextVividColour();
        RgbColour hullColour = random.nextColour();
        double width = random.nextUniform(0.36, 0.48);
        SurfaceTexture flameTexture =
                p -> YELLOW.interpolateTo(ORANGE, p.y() + 0.7).multiplyBy(1.25);
        var parts = new ArrayList<SolidInstance>();
        parts.add(SolidInstance.of(new ConvexSolid.Sphere(-0.75), hullColour, width, 0.95, width));
        parts.add(SolidInstance.of(CONE, trimColour, 0.84 * width, 0.32, 0.84 * width)
                .translateBy(0, 0.88, 0));
        parts.add(SolidInstance.createSphere(GLASS, 0.2).translateBy(0, 0.15, width - 0.11));
        parts.add(SolidInstance.of(CONE, flameTexture, 0.24, -0.3, 0.24).translateBy(0, -1, 0));
        SolidInstance fin = SolidInstance.of(WEDGE, trimColour, 0.32, 0.24, 0.04)
                .applyShear(1.3)
                .applyRoll(-QUARTER_TURN);
        for (int i = 0; i < 4; i++) {
            parts.add(fin.translateBy(width + 0.12, -0.6, 0).applyYaw(i * QUARTER_TURN));
        }
        return parts;
    }

    static List<SolidInstance> createSnowman(RandomSampler random) {
        RgbColour snowColour = random.nextPaleColour().interpolateTo(WHITE, 0.3).multiplyBy(1.08);
        RgbColour hatColour = random.nextBoolean(0.3) ? BLACK : random.nextVividColour();
        double bodyRadius = random.nextUniform(0.56, 0.7);
        SolidInstance arm = SolidInstance.of(CYLINDER, WOOD, 0.045, 0.3, 0.045).translateBy(0, 0.8, 0);
        return List.of(
                SolidInstance.createSphere(snowColour, bodyRadius).translateBy(0, 0.12 - bodyRadius, 0),
                SolidInstance.createSphere(snowColour, 0.43).translateBy(0, 0.42, 0),
                SolidInstance.of(CYLINDER, random.nextVividColour(), 0.39, 0.07, 0.39)
                        .translateBy(0, 0.09, 0),
                SolidInstance.of(CYLINDER, hatColour, 0.44, 0.03, 0.44)
                        .applyPitch(-0.25)
                        .translateBy(0, 0.78, -0.08),
                SolidInstance.of(CYLINDER, hatColour, 0.27, 0.18, 0.27)
                        .applyPitch(-0.25)
                        .translateBy(0, 0.95, -0.12),
                SolidInstance.of(CONE, ORANGE, 0.1, 0.2, 0.1)
                        .applyPitch(QUARTER_TURN)
                        .translateBy(0, 0.4, 0.58),
                SolidInstance.createSphere(BLACK, 0.07).translateBy(-0.16, 0.55, 0.36),
                SolidInstance.createSphere(BLACK, 0.07).translateBy(0.16, 0.55, 0.36),
                SolidInstance.createSphere(BLACK, 0.075).translateBy(0, 0.12 - 0.58 * bodyRadius, 0.9 * bodyRadius),
                SolidInstance.createSphere(BLACK, 0.075).translateBy(0, 0.12 - bodyRadius, bodyRadius),
                arm.applyRoll(random.nextUniform(0.8, 1.4)).translateBy(0, -0.45, 0),
                arm.applyRoll(-random.nextUniform(0.8, 1.4)).translateBy(0, -0.45, 0));
    }

    static List<SolidInstance> createTree(RandomSampler random) {
        boolean isConifer = random.nextBoolean(0.5);
        RgbColour leafColour =
                random.nextVividColour(isConifer ? 0.12 : -0.15, 0.5).multiplyBy(0.8);
        var parts = new ArrayList<SolidInstance>();
        parts.add(SolidInstance.of(new ConvexSolid.Cone(0.7), WOOD, 0.19, 0.5, 0.19)
                .translateBy(0, -0.6, 0));
        if (isConifer) {
            double width = random.nextUniform(0.65, 0.9);
            for (int i = 0; i < 3; i++) {
                double radius = width * (1 - 0.23 * i);
                parts.add(SolidInstance.of(CONE, leafColour.multiplyBy(0.85 + 0.17 * i), radius, 0.42, radius)
                        .translateBy(0, 0.45 * i - 0.1, 0));
            }
        } else {
            for (int i = 0; i < 7; i++) {
                SolidInstance foliagePart = SolidInstance.createSphere(
                        leafColour.multiplyBy(random.nextUniform(0.85, 1.2)), random.nextUniform(0.33, 0.46));
                SolidInstance translatedPart = i == 0
                        ? foliagePart.translateBy(0, 0, 0.25)
                        : foliagePart.translateBy(0.45, 0, random.nextSymmetric(0.2));
                parts.add(translatedPart.applyRoll(1.05 * i).translateBy(0, 0.4, 0));
            }
        }
        return parts;
    }

    private static SurfaceTexture createStripes(RgbColour firstColour, RgbColour secondColour, double stripesPerUnit) {
        return p -> getFractionalPart(p.y() * stripesPerUnit / 2) < 0.6 ? firstColour : secondColour;
    }

    private static double getFractionalPart(double value) {
        return value - Math.floor(value);
    }
}
