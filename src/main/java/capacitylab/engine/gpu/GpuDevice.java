package capacitylab.engine.gpu;

import capacitylab.engine.Precision;
import capacitylab.error.UserFacingException;
import capacitylab.format.TextFormats;

/// A compute device that a runtime has discovered.
public interface GpuDevice {
    String getName();

    /// Returns the versions of the driver and libraries. A cached self-test result is valid until they change.
    String getSoftwareVersions();

    /// Returns the device's total memory in bytes.
    long getMemoryBytes();

    /// Returns false for a CPU or a software renderer that the runtime lists as a device.
    boolean isGraphicsProcessor();

    /// Returns the precision that this device uses in place of `requested`.
    ///
    /// @throws UserFacingException if it supports neither `requested` nor a substitute
    Precision resolvePrecision(Precision requested);

    /// Opens a new command queue, with the kernels compiled.
    ///
    /// @param precision a value that [#resolvePrecision] returns
    GpuCommandQueue openQueue(Precision precision);

    /// Returns the exception to throw when an allocation fails. Its message lists the remedies.
    default UserFacingException createOutOfMemoryException() {
        return new UserFacingException(
                "%s has run out of memory (it has %s GB). Use a smaller batch or network, set precision to bf16, or close other programs that use it"
                        .formatted(getName(), TextFormats.formatFixed(getMemoryBytes() / 1e9, 1)));
    }
}
