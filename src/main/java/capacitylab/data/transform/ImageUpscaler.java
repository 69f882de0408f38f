package capacitylab.data.transform;

/// Upscales a square RGB image.
public final class ImageUpscaler {
    private ImageUpscaler() {}

    /// Upscales `source` into `target`. Each array's length determines its image size.
    ///
    /// @param bilinear whether to interpolate between pixel centres; otherwise the nearest neighbour is used
    public static void upscaleImage(float[] target, float[] source, boolean bilinear) {
        int sourceSize = (int) Math.sqrt(source.length / 3.0);
        int targetSize = (int) Math.sqrt(target.length / 3.0);
        int[] lowerIndices = new int[targetSize];
        float[] weights = new float[targetSize];
        for (int i = 0; i < targetSize; i++) {
            float position = bilinear
                    ? Math.clamp((i + 0.5f) * sourceSize / targetSize - 0.5f, 0, sourceSize - 1)
                    : Math.floorDiv(i * sourceSize, targetSize);
            lowerIndices[i] = (int) position;
            weights[i] = position - lowerIndices[i];
        }
        float[][] scaledRows = new float[sourceSize][3 * targetSize];
        for (int y = 0; y < sourceSize; y++) {
            for (int i = 0; i < 3 * targetSize; i++) {
                float left = source[3 * (y * sourceSize + lowerIndices[i / 3]) + i % 3];
                float right = source[3 * (y * sourceSize + Math.min(lowerIndices[i / 3] + 1, sourceSize - 1)) + i % 3];
                scaledRows[y][i] = left + weights[i / 3] * (right - left);
            }
        }
        for (int y = 0; y < targetSize; y++) {
            float[] upperRow = scaledRows[lowerIndices[y]];
            float[] lowerRow = scaledRows[Math.min(lowerIndices[y] + 1, sourceSize - 1)];
            for (int i = 0; i < upperRow.length; i++) {
                target[y * upperRow.length + i] = upperRow[i] + weights[y] * (lowerRow[i] - upperRow[i]);
            }
        }
    }
}
