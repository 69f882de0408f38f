package capacitylab.experiment.slurm;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.Fixtures;
import capacitylab.experiment.Experiment;
import capacitylab.experiment.MultiProcessTest;
import capacitylab.experiment.StudyType;
import capacitylab.experiment.store.ExperimentDirectory;
import capacitylab.io.json.JsonFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/// Tests against real munged, slurmctld and slurmd daemons, which it starts on the loopback address.
@EnabledOnOs(OS.LINUX)
@Tag("slow")
class SlurmSubmitterTest {
    @TempDir
    Path tempDirectory;

    private final List<Process> daemons = new ArrayList<>();

    @BeforeEach
    void startCluster() throws Exception {
        Fixtures.assumeToolAvailable(
                Stream.of("munged", "slurmctld", "slurmd").allMatch(name -> Files.exists(Path.of("/usr/sbin", name))),
                "No Slurm: install slurmctld, slurmd and munge");
        Path keyFile = Files.write(tempDirectory.resolve("key"), new SecureRandom().generateSeed(64));
        Files.setPosixFilePermissions(keyFile, PosixFilePermissions.fromString("rw-------"));
        try (var controllerSocket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                var nodeSocket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Files.writeString(tempDirectory.resolve("slurm.conf"), """
                    ClusterName=test
                    SlurmctldHost=localhost(127.0.0.1)
                    SlurmctldPort=%2$d
                    SlurmdPort=%3$d
                    CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
                    SlurmUser=%4$s
                    SlurmdUser=%4$s
                    AuthInfo=socket=%1$s/munge,cred_expire=5
                    StateSaveLocation=%1$s/state
                    SlurmdSpoolDir=%1$s/spool
                    SlurmctldPidFile=%1$s/slurmctld.pid
                    SlurmdPidFile=%1$s/slurmd.pid
                    ProctrackType=proctrack/linuxproc
                    TaskPlugin=task/none
                    MpiDefault=none
                    MailProg=/bin/true
                    SelectType=select/cons_tres
                    SelectTypeParameters=CR_CPU
                    SchedulerParameters=sched_interval=1,batch_sched_delay=0
                    SlurmdParameters=config_overrides
                    ReturnToService=2
                    NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2
                    PartitionName=unused Nodes=node Default=YES State=DOWN
                    PartitionName=lab Nodes=node
                    """.formatted(
                            tempDirectory,
                            controllerSocket.getLocalPort(),
                            nodeSocket.getLocalPort(),
                            System.getProperty("user.name")));
        }
        Files.createDirectories(tempDirectory.resolve("state"));
        Files.createDirectories(tempDirectory.resolve("spool"));
        startDaemon(
                "munged",
                "--foreground",
                "--force",
                "--key-file=" + keyFile,
                "--socket=" + tempDirectory + "/munge",
                "--pid-file=" + tempDirectory + "/munged.pid",
                "--seed-file=" + tempDirectory + "/seed");
        Fixtures.waitUntil(() -> Files.exists(tempDirectory.resolve("munge")));
        startDaemon("slurmctld", "-D");
        startDaemon("slurmd", "-D", "-N", "node");
        Fixtures.waitUntil(() -> readOutput(new ProcessBuilder("sinfo", "--noheader", "--partition=lab", "--format=%t"))
                .equals("idle"));
    }

    @AfterEach
    void stopCluster() throws Exception {
        for (Process daemon : daemons.reversed()) {
            daemon.descendants().forEach(ProcessHandle::destroyForcibly);
            daemon.destroyForcibly().waitFor();
        }
    }

    @Test
    void jobArrayMatchesLocalRunAfterTaskTimeout() throws Exception {
        Experiment study = Fixtures.createTinyStudy(StudyType.PERTURBED)
                .withData(Fixtures.writePhotoDataSet(tempDirectory.resolve("photos"))
                        .toString())
                .withAssignments(
                        List.of("imagesPerClass=8", "batch=4", "epochs=250", "learningRate=0.01", "seed=1,2,3"));
        JsonFiles.write(tempDirectory.resolve("study.json"), study);
        MultiProcessTest.TrainingSubprocess.trainStudy(study, tempDirectory, "reference/local", (_, _) -> {});
        Path outputDirectory = tempDirectory.resolve("it's $here; 100%");

        String submitOutput = readOutput(Fixtures.createCliProcess(
                tempDirectory,
                List.of(),
                "run",
                tempDirectory + "/study.json",
                "--out",
                outputDirectory.toString(),
                "--engine",
                "cpu",
                "--slurm",
                "--partition",
                "lab",
                "--time",
                "10",
                "--tasks",
                "2",
                "--concurrency",
                "1"));
        assertThat(submitOutput).contains("Submitted Slurm job");
        String jobId = submitOutput.replaceFirst("(?s).*Submitted Slurm job (\\d+).*", "$1");
        assertThat(readOutput(new ProcessBuilder("scontrol", "show", "job", jobId + "_1")))
                .contains("ArrayTaskThrottle=1", "TimeLimit=00:10:00");
        assertThat(readOutput(new ProcessBuilder("squeue", "--noheader", "--array", "--format=%K"))
                        .lines())
                .containsExactlyInAnyOrder("0", "1");

        // Sends the signal that Slurm sends before a time limit, to avoid waiting for the limit.
        Fixtures.waitUntil(
                () -> !new ExperimentDirectory(outputDirectory).listRunIds().isEmpty());
        readOutput(new ProcessBuilder("scancel", "--batch", "--signal=USR1", jobId + "_0"));
        Fixtures.waitUntil(() -> Files.exists(outputDirectory.resolve(ExperimentDirectory.METHODS_FILE)));

        assertThat(Files.readString(outputDirectory.resolve("slurm/" + jobId + "_0.log")))
                .contains("Stopped");
        assertThat(Fixtures.readRunDigests(outputDirectory))
                .hasSize(3)
                .isEqualTo(Fixtures.readRunDigests(tempDirectory.resolve("reference/local")));
    }

    private void startDaemon(String name, String... arguments) throws IOException {
        var builder = new ProcessBuilder(Stream.concat(Stream.of("/usr/sbin/" + name), Stream.of(arguments))
                .toList());
        daemons.add(configureForCluster(builder)
                .redirectOutput(tempDirectory.resolve(name + ".log").toFile())
                .start());
    }

    private String readOutput(ProcessBuilder command) throws IOException {
        return configureForCluster(command)
                .start()
                .inputReader()
                .readAllAsString()
                .strip();
    }

    private ProcessBuilder configureForCluster(ProcessBuilder command) {
        command.environment()
                .put("SLURM_CONF", tempDirectory.resolve("slurm.conf").toString());
        return command.redirectErrorStream(true);
    }
}
