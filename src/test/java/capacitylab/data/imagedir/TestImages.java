package capacitylab.data.imagedir;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;

/// Creates and encodes the images that the decoding tests share.
final class TestImages {
    private TestImages() {}

    static byte[] encodeImage(BufferedImage image, String format) throws IOException {
        var bytes = new ByteArrayOutputStream();
        assertThat(ImageIO.write(image, format, bytes)).isTrue();
        return bytes.toByteArray();
    }

    /// Returns a black image with a white square in its top left corner and a grey square to the right of that.
    static BufferedImage createMarkedImage() {
        var image = new BufferedImage(32, 32, BufferedImage.TYPE_INT_RGB);
        IntStream.range(0, 8 * 16).forEach(i -> image.setRGB(i % 16, i / 16, i % 16 < 8 ? 0xFFFFFF : 0x808080));
        return image;
    }
}
