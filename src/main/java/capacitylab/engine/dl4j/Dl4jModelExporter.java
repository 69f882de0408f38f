package capacitylab.engine.dl4j;

import capacitylab.engine.ModelState;
import capacitylab.network.OperationGraph;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.deeplearning4j.util.ModelSerializer;
import org.nd4j.linalg.api.buffer.DataType;

/// Writes a zip file that Deeplearning4j's `ModelSerializer` can open. It contains only standard layers, and therefore
/// no noise.
public final class Dl4jModelExporter {
    private Dl4jModelExporter() {}

    /// Writes the model to `out`, and closes `out`.
    ///
    /// @param state may lack the velocities
    /// @param textFiles the content of additional zip entries, keyed by name
    public static void writeZip(OperationGraph graph, ModelState state, Map<String, String> textFiles, OutputStream out)
            throws IOException {
        var modelBytes = new ByteArrayOutputStream();
        try (var engine = new Dl4jEngine(graph, DataType.FLOAT, false)) {
            ModelSerializer.writeModel(engine.loadModel(state), modelBytes, false);
        }
        try (var zip = new ZipOutputStream(out);
                var in = new ZipInputStream(new ByteArrayInputStream(modelBytes.toByteArray()))) {
            for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
                zip.putNextEntry(new ZipEntry(entry.getName()));
                in.transferTo(zip);
            }
            for (var textFile : new TreeMap<>(textFiles).entrySet()) {
                zip.putNextEntry(new ZipEntry(textFile.getKey()));
                zip.write(textFile.getValue().getBytes(StandardCharsets.UTF_8));
            }
        }
    }
}
