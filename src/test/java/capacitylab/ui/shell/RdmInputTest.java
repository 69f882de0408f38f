package capacitylab.ui.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.scene.image.ImageView;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class RdmInputTest extends WindowTest {
    /// The number of pairs among the 60 built-in stimuli.
    private static final int PAIR_COUNT = 60 * 59 / 2;

    @Test
    void inputSummaryReflectsReadOptions() throws IOException {
        selectedPath = Files.writeString(
                home.resolve("times.csv"),
                IntStream.range(0, PAIR_COUNT)
                        .mapToObj(pairIndex -> pairIndex % 7 + "," + pairIndex % 5 + "," + pairIndex % 3)
                        .collect(Collectors.joining("\n", "early,middle,late\n", "")));
        clickOn("Br_ain").clickOn("#reference").clickOn("RDMs in a MAT, NumPy, HDF5, CSV or xlsx file…");
        waitUntil(() -> lookup("#input-summary").tryQuery().isPresent()
                && getLabelText("#input-summary").contains("3 subjects (early, middle, late)"));
        assertThat(getLabelText("#input-summary")).contains("60 stimuli", "Each column is one RDM", "by position");
        assertThat(lookup("#input-heat-map").queryAs(ImageView.class).getImage())
                .isNotNull();

        typeIntoField("#rdm-axes", "late");
        waitUntil(() -> getLabelText("#input-summary").contains("1 subject")
                && getLabelText("#input-summary").contains("only 'late'"));
    }
}
