package capacitylab.ui.bench;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.chart.ImageGridFigure;
import capacitylab.chart.LabelledThumbnail;
import capacitylab.data.ImageSource;
import capacitylab.data.LabelledImages;
import capacitylab.run.LearningHistory;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class LearningOrderTest {
    @Test
    void figureRanksImagesWithTaughtLabels() {
        assertThat(createFigure("10101", "00000", "00110", "11111").rows())
                .extracting(row -> row.title() + " "
                        + row.thumbnails().stream()
                                .map(LabelledThumbnail::getLabel)
                                .toList())
                .containsExactly(
                        "Learned first: 1 image in epoch 1 [a, epoch 1, d, epoch 5]",
                        "Learned last: 1 image in epoch 5 [d, epoch 5, a, epoch 1]",
                        "Most forgotten: 2 images at least once [d, 2 times, b, 1 time]",
                        "Never learned: 1 image [c]");
    }

    @Test
    void figureOmitsEmptyGroups() {
        assertThat(createFigure("00").rows())
                .extracting(ImageGridFigure.Row::title)
                .containsExactly("Never learned: 1 image");
    }

    /// Returns the figure for up to four images, which are taught as d, c, b and a.
    ///
    /// @param answers for each image, a digit for each epoch, which is 1 for a correct answer
    private static ImageGridFigure createFigure(String... answers) {
        var history = new LearningHistory(answers.length);
        for (int index = 0; index < answers.length; index++) {
            for (int epoch = 1; epoch <= answers[index].length(); epoch++) {
                history.recordAnswer(index, epoch, answers[index].charAt(epoch - 1) == '1');
            }
        }
        var images = new LabelledImages(
                ImageSource.InMemory.fromImages(Collections.nCopies(4, new byte[32 * 32 * 3])), new int[] {3, 2, 1, 0});
        return LearningOrder.rankImages("", history, images, List.of("a", "b", "c", "d"))
                .createFigure();
    }
}
