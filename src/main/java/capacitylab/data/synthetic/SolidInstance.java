package capacitylab.data.synthetic;

/// One textured part of an object: a solid that is transformed by `linearMap` and then translated to `centre`.
record SolidInstance(ConvexSolid solid, SurfaceTexture texture, Matrix3 linearMap, Vector3 centre) {
    /// Returns a part at the origin whose half-widths are `x`, `y` and `z`.
    static SolidInstance of(ConvexSolid solid, SurfaceTexture texture, double x, double y, double z) {
        return new SolidInstance(solid, texture, Matrix3.createScale(x, y, z), new Vector3(0, 0, 0));
    }

    static SolidInstance createSphere(SurfaceTexture texture, double radius) {
        return of(ConvexSolid.SPHERE, texture, radius, radius, radius);
    }

    SolidInstance translateBy(double x, double y, double z) {
        return new SolidInstance(solid, texture, linearMap, centre.addVector(new Vector3(x, y, z)));
    }

    /// Returns this part transformed about the origin, so a rotation before any translation rotates it in place.
    SolidInstance transformBy(Matrix3 matrix) {
        return new SolidInstance(solid, texture, matrix.multiplyBy(linearMap), matrix.multiplyBy(centre));
    }

    SolidInstance applyYaw(double angle) {
        return transformBy(Matrix3.createRotation(angle, 0, 0));
    }

    SolidInstance applyPitch(double angle) {
        return transformBy(Matrix3.createRotation(0, angle, 0));
    }

    SolidInstance applyRoll(double angle) {
        return transformBy(Matrix3.createRotation(0, 0, angle));
    }

    /// Returns this part shifted along x by `shearFactor` per unit of height, which turns wedges into sails and
    /// swept fins.
    SolidInstance applyShear(double shearFactor) {
        return transformBy(new Matrix3(new Vector3(1, 0, 0), new Vector3(shearFactor, 1, 0), new Vector3(0, 0, 1)));
    }

    /// Returns the part's maximum extent along the direction (`x`, `y`) in the image plane.
    double computeExtent(double x, double y) {
        var direction = new Vector3(x, y, 0);
        return centre.computeDotProduct(direction)
                + solid.computeSupport(linearMap.getTranspose().multiplyBy(direction));
    }
}
