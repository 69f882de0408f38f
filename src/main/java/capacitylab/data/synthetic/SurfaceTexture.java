package capacitylab.data.synthetic;

/// Maps each surface point of a solid, in its local coordinates, to a colour.
@FunctionalInterface
interface SurfaceTexture {
    RgbColour getColourAt(Vector3 point);
}
