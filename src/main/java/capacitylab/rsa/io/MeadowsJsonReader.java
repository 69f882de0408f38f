package capacitylab.rsa.io;

import capacitylab.io.json.JsonFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/// Reads one participant's JSON download from Meadows. Each multiple-arrangement task becomes a variable.
final class MeadowsJsonReader {
    private MeadowsJsonReader() {}

    static Map<String, ArrayFileValue> readVariables(Path file) {
        var tasks = new LinkedHashMap<String, ArrayFileValue>();
        for (JsonNode task : JsonFiles.read(file).path("tasks")) {
            if (task.path("rdm").isArray()) {
                double[] values = task.path("rdm")
                        .valueStream()
                        .mapToDouble(value -> value.asDouble(Double.NaN))
                        .toArray();
                ArrayFileValue names = ArrayFileValue.CellArray.ofStrings(task.path("stimuli")
                        .valueStream()
                        .map(stimulus -> stimulus.path("name").asString("")));
                String name = task.path("task").path("name").asString("task");
                tasks.put(
                        tasks.containsKey(name) ? name + " " + (tasks.size() + 1) : name,
                        new ArrayFileValue.StructArray(Map.of(
                                "rdm",
                                new ArrayFileValue.NumericArray(List.of(values.length), values, true),
                                "stimuli",
                                names)));
            }
        }
        return tasks;
    }
}
