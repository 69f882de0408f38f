package capacitylab.lesson;

import capacitylab.format.Ranges;
import capacitylab.io.json.JsonFiles;
import capacitylab.io.json.PresetLoader;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import java.util.List;

/// A guided lesson. In each step, the learner predicts a result, runs an experiment and reads an explanation.
@JsonIgnoreProperties("format")
public record Lesson(String title, List<LessonStep> steps) {
    public static final PresetLoader<Lesson> PRESETS =
            new PresetLoader<>("lesson", Lesson.class, List.of("memorising", "noise", "capacity", "robustness", "you"));

    public Lesson {
        JsonFiles.requireField("title", title);
        steps = List.copyOf(JsonFiles.requireField("steps", steps));
        Ranges.requireRange("the number of steps", steps.size(), 1, 100);
    }
}
