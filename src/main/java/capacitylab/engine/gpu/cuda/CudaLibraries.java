package capacitylab.engine.gpu.cuda;

import capacitylab.error.UserFacingException;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.commons.lang3.SystemUtils;

/// The loaded NVIDIA libraries.
public record CudaLibraries(NativeLibrary driver, NativeLibrary nvrtc, NativeLibrary cudnn, NativeLibrary cublas) {
    private static final String DRIVER_FILE_NAME = SystemUtils.IS_OS_WINDOWS ? "nvcuda.dll" : "libcuda.so.1";

    /// Loads the driver, or returns empty if this machine has no NVIDIA driver or no GPU for it.
    public static Optional<NativeLibrary> findDriver() {
        try {
            return Optional.of(NativeLibrary.loadLibrary(DRIVER_FILE_NAME));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /// Locates and loads the libraries that are compatible with `driver`.
    ///
    /// @throws UserFacingException if a library is missing; the message says how to install it
    public static CudaLibraries loadLibraries(NativeLibrary driver, CudaLibraryLocator locator) {
        // The driver reports 12040 for CUDA 12.4. It supports its own major version and earlier ones.
        int driverMajorVersion = (int) new CheckedNativeLibrary(driver, _ -> Optional.empty())
                        .callForResult(CudaFunction.cuDriverGetVersion, CheckedNativeLibrary.OUT)
                / 1000;
        CudaLibraryLocator.LibraryPaths paths = locator.findLibraries(driverMajorVersion);
        // The main libraries open these by name, and get the copy that is already loaded.
        paths.dependencies().forEach(CudaLibraries::loadLibrary);
        return new CudaLibraries(
                driver, loadLibrary(paths.nvrtc()), loadLibrary(paths.cudnn()), loadLibrary(paths.cublas()));
    }

    private static NativeLibrary loadLibrary(Path file) {
        try {
            return NativeLibrary.loadLibrary(file.toString());
        } catch (IllegalArgumentException e) {
            throw new UserFacingException(
                    file + " cannot be loaded, possibly because a dependency is missing. Reinstall it", e);
        }
    }
}
