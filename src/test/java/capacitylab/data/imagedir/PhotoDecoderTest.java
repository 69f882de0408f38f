package capacitylab.data.imagedir;

import static capacitylab.data.imagedir.TestImages.createMarkedImage;
import static capacitylab.data.imagedir.TestImages.encodeImage;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.twelvemonkeys.imageio.color.ColorSpaces;
import java.awt.Transparency;
import java.awt.image.BufferedImage;
import java.awt.image.ComponentColorModel;
import java.awt.image.DataBuffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PhotoDecoderTest {
    @TempDir
    Path directory;

    private static int getRgb(byte[] image, int x, int y) {
        return ByteBuffer.wrap(new byte[] {
                    0, image[3 * (32 * y + x)], image[3 * (32 * y + x) + 1], image[3 * (32 * y + x) + 2]
                })
                .getInt();
    }

    /// The expected positions are from the EXIF standard's table of first row and first column.
    @ParameterizedTest
    @CsvSource({
        "1, 4, 4, 12, 4",
        "2, 28, 4, 20, 4",
        "3, 28, 28, 20, 28",
        "4, 4, 28, 12, 28",
        "5, 4, 4, 4, 12",
        "6, 28, 4, 28, 12",
        "7, 28, 28, 28, 20",
        "8, 4, 28, 4, 20"
    })
    void exifOrientationIsApplied(int orientation, int whiteX, int whiteY, int greyX, int greyY) throws IOException {
        byte[] jpeg = encodeImage(createMarkedImage(), "jpeg");
        byte[] exif = HexFormat.of()
                .parseHex("ffd8ffe100224578696600004d4d002a000000080001011200030000000100%02x000000000000"
                        .formatted(orientation));
        byte[] pixels = PhotoDecoder.readPixels(
                Files.write(
                        directory.resolve("a.JPG"), ArrayUtils.addAll(exif, Arrays.copyOfRange(jpeg, 20, jpeg.length))),
                32,
                ImportRules.CURRENT);
        assertThat(getRgb(pixels, whiteX, whiteY) & 0xFF).isGreaterThan(245);
        assertThat(getRgb(pixels, greyX, greyY) & 0xFF).isBetween(120, 136);
    }

    @ParameterizedTest
    @CsvSource({"10, 100, 646464", "11, 25700, 646464"})
    void greyValuesAreNotTreatedAsLinear(int type, int level, String expected) throws IOException {
        var image = new BufferedImage(1, 1, type);
        image.getRaster().setSample(0, 0, 0, level);
        assertThat(getRgb(
                        PhotoDecoder.readPixels(
                                Files.write(directory.resolve("a.png"), encodeImage(image, "png")),
                                32,
                                ImportRules.CURRENT),
                        5,
                        5))
                .isEqualTo(Integer.parseInt(expected, 16));
    }

    @Test
    void transparencyIsCompositedOnWhite() throws IOException {
        var image = new BufferedImage(1, 1, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(0, 0, 0x330000FF);
        assertThat(getRgb(
                        PhotoDecoder.readPixels(
                                Files.write(directory.resolve("a.png"), encodeImage(image, "png")),
                                32,
                                ImportRules.CURRENT),
                        5,
                        5))
                .isEqualTo(0xCCCCFF);
    }

    @Test
    void centreCropIsAreaAveraged() throws IOException {
        var image = new BufferedImage(128, 64, BufferedImage.TYPE_INT_RGB);
        IntStream.range(0, 128 * 64)
                .forEach(i -> image.setRGB(i % 128, i / 128, i % 128 < 32 || i % 128 >= 96 ? 0xFF0000 : i % 2 * 0xC8));
        byte[] pixels = PhotoDecoder.readPixels(
                Files.write(directory.resolve("a.bmp"), encodeImage(image, "bmp")), 32, ImportRules.CURRENT);
        assertThat(List.of(getRgb(pixels, 0, 0), getRgb(pixels, 31, 31))).containsOnly(0x64);
    }

    /// The test image was written by libwebp.
    @Test
    void webpOpensUnlessTruncated() throws IOException {
        byte[] webp =
                HexFormat.of().parseHex("524946461e000000574542505650384c110000002f0140000007508a2a14b9ff8188e87f0000");
        assertThat(getRgb(
                        PhotoDecoder.readPixels(
                                Files.write(directory.resolve("a.WEBP"), webp), 32, ImportRules.CURRENT),
                        5,
                        5))
                .isEqualTo(0x0A14C8);
        Path truncatedFile = Files.write(directory.resolve("b.webp"), Arrays.copyOf(webp, webp.length - 4));
        assertThatThrownBy(() -> PhotoDecoder.readPixels(truncatedFile, 32, ImportRules.CURRENT))
                .hasMessage("it is truncated");
    }

    @Test
    void cmykIsConvertedToRgb() throws IOException {
        var model = new ComponentColorModel(
                ColorSpaces.getColorSpace(ColorSpaces.CS_GENERIC_CMYK),
                false,
                false,
                Transparency.OPAQUE,
                DataBuffer.TYPE_BYTE);
        var image = new BufferedImage(model, model.createCompatibleWritableRaster(8, 8), false, null);
        IntStream.range(0, 64).forEach(i -> image.getRaster().setPixel(i % 8, i / 8, new int[] {0, 255, 255, 0}));
        int red = getRgb(
                PhotoDecoder.readPixels(
                        Files.write(directory.resolve("a.jpg"), encodeImage(image, "jpeg")), 32, ImportRules.CURRENT),
                5,
                5);
        assertThat(red >> 16).isGreaterThan(200);
        assertThat(List.of(red >> 8 & 0xFF, red & 0xFF)).allMatch(level -> level < 60);
    }
}
