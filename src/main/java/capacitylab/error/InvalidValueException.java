package capacitylab.error;

/// A missing or invalid value of a named field. The field name and the reason are stored separately, so that a caller
/// that knows the field's full path can report that instead.
public final class InvalidValueException extends UserFacingException {
    private static final long serialVersionUID = 1;

    private final String fieldName;
    private final String reason;

    /// Creates an exception whose message is `fieldName` followed by `reason`.
    ///
    /// @param reason completes a sentence whose subject is `fieldName`, as in "is missing"
    public InvalidValueException(String fieldName, String reason) {
        super(fieldName + " " + reason);
        this.fieldName = fieldName;
        this.reason = reason;
    }

    /// Returns the name that starts the message.
    public String getFieldName() {
        return fieldName;
    }

    /// Returns the message without the field's name.
    public String getReason() {
        return reason;
    }
}
