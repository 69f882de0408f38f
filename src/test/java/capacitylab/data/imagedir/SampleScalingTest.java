package capacitylab.data.imagedir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SampleScalingTest {
    private static final int IMAGE_SIZE = 32;
    private static final Path OFFSET_GIF = Path.of("src/test/resources/gif/offset.gif");

    static List<Path> listRamps() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("src/test/resources/sample-types"))) {
            return files.sorted().toList();
        }
    }

    /// The test images are ramps from black at the left to white at the right, written by tifffile and Pillow. In
    /// the `rgb` files red increases, green decreases and blue is 0.
    @ParameterizedTest
    @MethodSource("listRamps")
    void rampSpansBlackToWhiteInEverySampleType(Path file) {
        byte[] pixels = PhotoDecoder.readPixels(file, IMAGE_SIZE, ImportRules.CURRENT);
        boolean isGrey = file.getFileName().toString().startsWith("grey");
        for (int x = 0; x < IMAGE_SIZE; x++) {
            double expectedLevel = 255.0 * x / (IMAGE_SIZE - 1);
            assertThat(getPixel(pixels, x, 5))
                    .as("column %d", x)
                    .containsExactly(
                            new double[] {
                                expectedLevel, isGrey ? expectedLevel : 255 - expectedLevel, isGrey ? expectedLevel : 0
                            },
                            within(1.0));
        }
    }

    /// The frame is 16 pixels wide at (8, 8), on a canvas of 32.
    @Test
    void gifFrameIsDrawnAtItsOffsetOnWhite() {
        byte[] pixels = PhotoDecoder.readPixels(OFFSET_GIF, IMAGE_SIZE, ImportRules.CURRENT);
        for (int index = 0; index < IMAGE_SIZE * IMAGE_SIZE; index++) {
            int x = index % IMAGE_SIZE;
            int y = index / IMAGE_SIZE;
            double greenAndBlue = x >= 8 && x < 24 && y >= 8 && y < 24 ? 0 : 255;
            assertThat(getPixel(pixels, x, y)).containsExactly(255, greenAndBlue, greenAndBlue);
        }
    }

    @Test
    void wideGifCanvasIsCroppedToItsCentre(@TempDir Path directory) throws IOException {
        byte[] gif = Files.readAllBytes(OFFSET_GIF);
        ByteBuffer.wrap(gif).order(ByteOrder.LITTLE_ENDIAN).putShort(6, (short) 64);
        byte[] pixels = PhotoDecoder.readPixels(
                Files.write(directory.resolve("wide.gif"), gif), IMAGE_SIZE, ImportRules.CURRENT);
        assertThat(getPixel(pixels, 7, 16)).containsExactly(255, 0, 0);
        assertThat(getPixel(pixels, 8, 16)).containsExactly(255, 255, 255);
    }

    private static double[] getPixel(byte[] pixels, int x, int y) {
        int offset = 3 * (IMAGE_SIZE * y + x);
        return new double[] {pixels[offset] & 0xFF, pixels[offset + 1] & 0xFF, pixels[offset + 2] & 0xFF};
    }
}
