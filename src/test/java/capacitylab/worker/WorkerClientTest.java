package capacitylab.worker;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.engine.backend.EngineType;
import capacitylab.platform.AppDirectories;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class WorkerClientTest {
    @Test
    void throughputRequestIsAnsweredWithPositiveRate(@TempDir Path home) throws IOException, InterruptedException {
        var events = new ArrayList<WorkerEvent>();
        var worker = new WorkerClient(new AppDirectories(home));
        try (worker) {
            worker.sendRequest(new WorkerRequest.MeasureThroughput(
                    Fixtures.createTinyExperiment().expandRuns().getFirst(), EngineType.CPU, 0.05));
        }
        // The worker answers the requests that it has received before it exits.
        assertThat(worker.forwardEvents(events::add)).isZero();
        assertThat(events.getLast())
                .isInstanceOfSatisfying(
                        WorkerEvent.ThroughputMeasured.class,
                        event -> assertThat(event.costPerSecond()).isPositive());
    }
}
