package capacitylab.data.synthetic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ObjectImageRendererTest {
    private static final int IMAGE_BYTES = 32 * 32 * 3;

    /// Renders the image for `seed`. The sequence of `Random` is fixed by its specification, so it is the same on
    /// every JDK.
    private static byte[] renderImage(int seed) {
        var out = new byte[IMAGE_BYTES];
        ObjectImageRenderer.renderImage(seed % 10, new Random(seed * 0x9E3779B97F4A7C15L)::nextDouble, out, 0);
        return out;
    }

    private static String renderAsHex(int seed) {
        return HexFormat.of().formatHex(renderImage(seed));
    }

    @Test
    void tenClassesHaveShortLowerCaseNames() {
        assertThat(ObjectImageRenderer.CLASS_NAMES)
                .hasSize(10)
                .doesNotHaveDuplicates()
                .allMatch(n -> n.matches("[a-z]{1,8}"));
    }

    /// Stored results were measured on these pixels: a new digest means a new data set.
    @Test
    void pixelsMatchPinnedDigest() throws NoSuchAlgorithmException {
        var digest = MessageDigest.getInstance("SHA-256");
        for (int seed = 0; seed < 100; seed++) {
            digest.update(renderImage(seed));
        }
        assertThat(HexFormat.of().formatHex(digest.digest()))
                .isEqualTo("c3f24f4eda71df399a4b51e41912e3e370e876d9ef96ad5315ecf412f7a7757f");
    }

    @Test
    void imagesDependOnSeedButNotOnThread() {
        List<String> sequentialImages = IntStream.range(0, 100)
                .mapToObj(ObjectImageRendererTest::renderAsHex)
                .toList();
        List<String> parallelImages = IntStream.range(0, 100)
                .parallel()
                .mapToObj(ObjectImageRendererTest::renderAsHex)
                .toList();
        assertThat(parallelImages).doesNotHaveDuplicates().isEqualTo(sequentialImages);
    }

    @Test
    void renderingWritesOnlyRequestedRange() {
        var out = new byte[IMAGE_BYTES + 12];
        Arrays.fill(out, (byte) 7);
        byte[] expected = out.clone();
        System.arraycopy(renderImage(0), 0, expected, 5, IMAGE_BYTES);
        ObjectImageRenderer.renderImage(0, new Random(0)::nextDouble, out, 5);
        assertThat(out).isEqualTo(expected);
    }

    @Test
    void classesDifferForConstantRandomValues() {
        for (double value : new double[] {0, 0.5, Math.nextDown(1.0)}) {
            List<String> images = IntStream.range(0, 10)
                    .mapToObj(label -> {
                        var out = new byte[IMAGE_BYTES];
                        ObjectImageRenderer.renderImage(label, () -> value, out, 0);
                        return HexFormat.of().formatHex(out);
                    })
                    .toList();
            assertThat(images).doesNotHaveDuplicates();
        }
    }

    @Test
    void outOfRangeArgumentsAreRejectedBeforeWriting() {
        var out = new byte[IMAGE_BYTES];
        assertThatThrownBy(() -> ObjectImageRenderer.renderImage(10, () -> 0.5, out, 0))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> ObjectImageRenderer.renderImage(0, () -> 0.5, out, 1))
                .isInstanceOf(IndexOutOfBoundsException.class);
        assertThat(out).isEqualTo(new byte[IMAGE_BYTES]);
    }
}
