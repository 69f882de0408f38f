package capacitylab.data.synthetic;

/// A directional light above and in front of the object, with enough ambient light that no surface is black.
///
/// @param halfVector the Blinn-Phong half vector: the normal that reflects the light towards the viewer
record DirectionalLight(Vector3 direction, Vector3 halfVector, double ambient) {
    static DirectionalLight createRandom(RandomSampler random) {
        Vector3 direction = new Vector3(
                        random.nextSymmetric(1.1), random.nextUniform(0.3, 1.1), random.nextUniform(0.6, 1.1))
                .toUnitVector();
        return new DirectionalLight(
                direction, direction.addVector(new Vector3(0, 0, 1)).toUnitVector(), random.nextUniform(0.45, 0.62));
    }

    RgbColour shadeSurface(RgbColour surfaceColour, Vector3 normal) {
        double specular = normal.computeDotProduct(halfVector);
        for (int i = 0; i < 5; i++) {
            specular *= specular;
        }
        double brightness = ambient + (1.08 - ambient) * Math.max(-0.15, normal.computeDotProduct(direction));
        return surfaceColour.multiplyBy(brightness).interpolateTo(RgbColour.WHITE, 0.25 * specular);
    }
}
