package capacitylab.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LabelledThumbnailTest {
    private final LabelledThumbnail thumbnail =
            new LabelledThumbnail("", new float[] {2, -1, 0.5f, 0, 0, 0, 0, 0, 0, 1, 1, 1});

    @Test
    void upscalingRepeatsClippedPixels() {
        int pink = 0xFFFF0080;
        int black = 0xFF000000;
        assertThat(thumbnail.toArgbPixels(2))
                .containsExactly(
                        pink, pink, black, black, pink, pink, black, black, black, black, -1, -1, black, black, -1, -1);
    }

    @Test
    void exportedValuesAreNotClipped() {
        assertThat(new ImageGridFigure("Data", List.of(new ImageGridFigure.Row("Row", List.of(thumbnail))))
                        .toTable()
                        .rows()
                        .getFirst())
                .endsWith(2f, -1f, 0.5f);
    }
}
