package capacitylab.analysis.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import capacitylab.error.UserFacingException;
import capacitylab.platform.AppDirectories;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.function.Failable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnnotationStoreTest {
    @TempDir
    Path directory;

    private AnnotationStore createStore() {
        return new AnnotationStore(new AppDirectories(directory));
    }

    @Test
    void formatOneFileIsRead() throws IOException {
        Files.writeString(directory.resolve("annotations.json"), """
                {"format": 1, "runs": {"0123456789abcdef": {"name": "σ", "tags": ["b", "a"], "notes": "x\\ny"}}}
                """);
        assertThat(createStore().readAnnotations())
                .isEqualTo(Map.of("0123456789abcdef", new RunAnnotation("σ", List.of("a", "b"), "x\ny")));
    }

    @Test
    void concurrentStoresKeepEveryEdit() {
        List<Thread> threads = Stream.of("a", "b")
                .map(prefix -> Thread.ofPlatform().start(() -> {
                    AnnotationStore store = createStore();
                    for (int i = 0; i < 5; i++) {
                        List<String> tags = List.of(prefix + i);
                        store.updateAnnotations(List.of("run"), (_, annotation) -> annotation.withTags(tags));
                    }
                }))
                .toList();
        threads.forEach(Failable.asConsumer(Thread::join));
        assertThat(createStore().readAnnotations().get("run").tags()).hasSize(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"format\": 1, \"runs\": {", "{\"format\": 1}", "{\"format\": 2, \"runs\": {}}"})
    void unreadableFileIsReportedAndKept(String content) throws IOException {
        Path file = Files.writeString(directory.resolve("annotations.json"), content);
        assertThatThrownBy(() ->
                        createStore().updateAnnotations(List.of("run"), (_, annotation) -> annotation.withName("x")))
                .isInstanceOf(UserFacingException.class)
                .hasMessageContaining(file.toString());
        assertThat(file).hasContent(content);
    }

    @Test
    void editThatWouldMakeTheFileUnreadableIsRefused() {
        List<String> runIds = IntStream.range(0, 900).mapToObj(String::valueOf).toList();
        String notes = "x".repeat(10_000);
        assertThatThrownBy(
                        () -> createStore().updateAnnotations(runIds, (_, annotation) -> annotation.withNotes(notes)))
                .hasMessageContaining("8 MB");
        assertThat(createStore().readAnnotations()).isEmpty();
    }

    @Test
    void mergeKeepsTheOwnNameAndIsIdempotent() {
        var other = new RunAnnotation("theirs", List.of("Paper", "new"), "their notes");
        assertThat(new RunAnnotation("mine", List.of("paper"), "my notes")
                        .mergeWith(other)
                        .mergeWith(other))
                .isEqualTo(new RunAnnotation("mine", List.of("new", "paper"), "my notes\n\ntheir notes"));
    }
}
