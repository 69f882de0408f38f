package capacitylab.run;

import capacitylab.error.UserFacingException;
import java.nio.file.Path;

/// Thrown when a file of a stored run is missing, truncated or modified.
public final class DamagedRunException extends UserFacingException {
    public static final String REMEDY =
            "To train that run again, press Repair in the window, or repeat 'capacity-lab run' with --retrain-damaged";

    private static final long serialVersionUID = 1;

    /// Creates an exception for `file`.
    ///
    /// @param symptom the damage, such as "line 3 does not match its checksum"
    public DamagedRunException(Path file, String symptom) {
        super(file + " is damaged: " + symptom + ". " + REMEDY);
    }

    /// Wraps `failure`, whose message must name the file and the symptom.
    public DamagedRunException(UserFacingException failure) {
        super(failure.getMessage() + ". " + REMEDY, failure);
    }
}
