package capacitylab.rsa.io;

import capacitylab.error.UserFacingException;

/// Thrown if a file has several plausible layouts, which a known stimulus count could disambiguate.
final class AmbiguousLayoutException extends UserFacingException {
    private static final long serialVersionUID = 1;

    AmbiguousLayoutException(String message) {
        super(message);
    }
}
