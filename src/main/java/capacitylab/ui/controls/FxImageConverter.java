package capacitylab.ui.controls;

import capacitylab.chart.LabelledThumbnail;
import java.awt.image.BufferedImage;
import java.nio.IntBuffer;
import javafx.scene.image.Image;
import javafx.scene.image.PixelBuffer;
import javafx.scene.image.PixelFormat;
import javafx.scene.image.WritableImage;
import javafx.stage.Screen;

/// Converts pixel data to JavaFX images.
public final class FxImageConverter {
    private FxImageConverter() {}

    /// Returns `thumbnail` upscaled to at least `displaySize` logical pixels. JavaFX smooths any image that it
    /// enlarges, so the image is created at the screen's resolution.
    public static Image toUpscaledImage(LabelledThumbnail thumbnail, int displaySize) {
        int scaleFactor =
                Math.ceilDiv((int) (displaySize * Screen.getPrimary().getOutputScaleX()), thumbnail.getImageSize());
        return toFxImage(thumbnail.toArgbPixels(scaleFactor), scaleFactor * thumbnail.getImageSize());
    }

    private static Image toFxImage(int[] argb, int width) {
        return new WritableImage(new PixelBuffer<>(
                width, argb.length / width, IntBuffer.wrap(argb), PixelFormat.getIntArgbPreInstance()));
    }

    public static Image toFxImage(BufferedImage image) {
        return toFxImage(
                image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()), image.getWidth());
    }
}
