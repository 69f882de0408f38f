package capacitylab.human;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.Fixtures;
import capacitylab.data.ImageSource;
import capacitylab.data.synthetic.NovelObjectRenderer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StimulusPoolTest {
    private static final Protocol OBJECT_PROTOCOL = Protocol.createPaperProtocol(Protocol.BUILT_IN_OBJECTS);

    private static ByteBuffer samplePixels(StimulusPool pool, String participantId) {
        return ((ImageSource.InMemory) pool.sampleImages(new TrialSchedule(participantId, OBJECT_PROTOCOL), 32)
                        .getImages())
                .getBytes();
    }

    @Test
    void participantIdDeterminesImages() {
        for (StimulusPool pool : List.of(StimulusPool.ofRandomPixels(), StimulusPool.ofBuiltInObjects())) {
            assertThat(samplePixels(pool, "p-one"))
                    .isEqualTo(samplePixels(pool, "p-one"))
                    .isNotEqualTo(samplePixels(pool, "p-two"));
        }
    }

    /// A participant file identifies its images only by the participant ID, so the mapping must never change.
    @Test
    void sampledImagesMatchPinnedHash() {
        MessageDigest digest = DigestUtils.getSha256Digest();
        digest.update(samplePixels(StimulusPool.ofRandomPixels(), "p-one"));
        digest.update(samplePixels(StimulusPool.ofBuiltInObjects(), "p-one"));
        assertThat(HexFormat.of().formatHex(digest.digest())).startsWith("cbb52144d8c2e70d");
    }

    @Test
    void builtInObjectsDifferInAtLeastTenPercentOfValues() {
        List<byte[]> images = IntStream.range(0, NovelObjectRenderer.OBJECT_COUNT)
                .mapToObj(index -> NovelObjectRenderer.renderObject(index, 32))
                .toList();
        for (int imageIndex = 0; imageIndex < images.size(); imageIndex++) {
            for (byte[] otherImage : images.subList(0, imageIndex)) {
                byte[] image = images.get(imageIndex);
                assertThat(IntStream.range(0, image.length)
                                .filter(i ->
                                        Math.abs(Byte.toUnsignedInt(image[i]) - Byte.toUnsignedInt(otherImage[i])) > 24)
                                .count())
                        .isGreaterThan(image.length / 10);
            }
        }
    }

    @Test
    void directoryPoolIsIdentifiedByImageContent(@TempDir Path directory) throws IOException {
        StimulusPool firstPool = StimulusPool.loadDirectory(Fixtures.writePhotoDataSet(directory.resolve("first")));
        Path secondDirectory = Fixtures.writePhotoDataSet(directory.resolve("second"));
        Files.move(secondDirectory.resolve("odd/1.png"), secondDirectory.resolve("renamed.PNG"));
        Files.copy(secondDirectory.resolve("odd/3.png"), secondDirectory.resolve("copy.png"));
        Files.writeString(secondDirectory.resolve("readme.txt"), "objects");
        assertThat(StimulusPool.loadDirectory(secondDirectory).getName())
                .isEqualTo(firstPool.getName())
                .matches("folder-[0-9a-f]{8}");
        assertThat(samplePixels(StimulusPool.loadDirectory(secondDirectory), "p-one"))
                .isEqualTo(samplePixels(firstPool, "p-one"));
        assertThatThrownBy(() -> firstPool.requireEnoughImages(OBJECT_PROTOCOL.withValue(ProtocolParameter.IMAGES, 26)))
                .hasMessageContaining("only 24");
    }
}
