package capacitylab.run;

import capacitylab.engine.Precision;
import capacitylab.engine.backend.EngineBackend;
import capacitylab.io.file.BundledResources;

/// The software and hardware that a run was trained with.
///
/// @param precision the precision that the device actually used
public record RunProvenance(
        String version, String engine, String device, Precision precision, String java, String platform) {
    /// Returns the provenance of a run that this process trains on `engineSlot`.
    public static RunProvenance capture(EngineBackend backend, EngineBackend.EngineSlot engineSlot) {
        return new RunProvenance(
                BundledResources.readVersion(),
                backend.name(),
                engineSlot.device(),
                engineSlot.precision(),
                Runtime.version().toString(),
                System.getProperty("os.name") + " " + System.getProperty("os.arch"));
    }
}
