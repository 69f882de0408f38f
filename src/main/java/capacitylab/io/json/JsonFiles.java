package capacitylab.io.json;

import capacitylab.error.InvalidValueException;
import capacitylab.error.UserFacingException;
import capacitylab.io.file.AtomicFiles;
import com.fasterxml.jackson.annotation.Nulls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.exc.InvalidFormatException;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/// Reads and writes JSON. It accepts comments, trailing commas and any letter case, rejects unknown fields and wrong
/// types, and reports errors in terms that users can act on.
public final class JsonFiles {
    /// The version of every file format that this release writes.
    public static final int FORMAT_VERSION = 1;

    /// The size of the largest file that [#read] accepts.
    public static final long MAX_FILE_BYTES = 8 << 20;

    public static final JsonMapper MAPPER = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES, MapperFeature.ACCEPT_CASE_INSENSITIVE_VALUES)
            // Otherwise a getter on a record would add a key to its JSON, and could change run IDs.
            .enable(MapperFeature.INFER_RECORD_GETTERS_FROM_COMPONENTS_ONLY)
            .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .changeDefaultNullHandling(defaults -> defaults.withContentNulls(Nulls.FAIL))
            .defaultPrettyPrinter(new DefaultPrettyPrinter().withArrayIndenter(new DefaultIndenter()))
            .build();

    private JsonFiles() {}

    /// Parses `file` as a JSON tree.
    ///
    /// @throws UserFacingException if `file` cannot be read, exceeds 8 MB or is not valid JSON
    public static JsonNode read(Path file) {
        try {
            if (Files.size(file) > MAX_FILE_BYTES) {
                throw new UserFacingException(file + " is over 8 MB, the limit for a JSON file");
            }
        } catch (IOException e) {
            throw UserFacingException.fromIoError("read " + file, e);
        }
        try {
            return MAPPER.readTree(AtomicFiles.readBytes(file));
        } catch (JacksonException e) {
            String location =
                    e.getLocation() == null ? "" : " at line " + e.getLocation().getLineNr();
            // The remainder of Jackson's message refers to Jackson's configuration, so it is removed.
            throw new UserFacingException(
                    file + " is not valid JSON" + location + ": "
                            + e.getOriginalMessage()
                                    .replaceFirst("(?s)( \\((start marker|for \\w+ starting) at |: enable `).*", ""),
                    e);
        }
    }

    /// Reads `file` as an instance of `type`.
    ///
    /// @throws UserFacingException if `file` cannot be read or is invalid
    public static <T> T read(Path file, Class<T> type) {
        return bindTree(file.toString(), read(file), type);
    }

    /// Reads every JSON file in `directory`, in file name order.
    ///
    /// @param errorHandler receives the error message for each file that cannot be read
    public static <T> List<T> readAll(Path directory, Class<T> type, Consumer<String> errorHandler) {
        var values = new ArrayList<T>();
        String[] names = directory.toFile().list((_, name) -> name.endsWith(".json") && !name.startsWith("."));
        for (String name : Stream.ofNullable(names).flatMap(Stream::of).sorted().toList()) {
            try {
                values.add(read(directory.resolve(name), type));
            } catch (UserFacingException e) {
                errorHandler.accept(UserFacingException.describeError(e));
            }
        }
        return values;
    }

    /// Converts `tree` to an instance of `type`.
    ///
    /// @param source the origin of `tree`, which prefixes any error message
    public static <T> T bindTree(String source, JsonNode tree, Class<T> type) {
        try {
            return bindTree(tree, type);
        } catch (UserFacingException e) {
            throw new UserFacingException(source + ": " + e.getMessage(), e);
        }
    }

    /// Converts `tree` to an instance of `type`.
    ///
    /// @throws UserFacingException if `tree` is not an object, has a newer format version, or is invalid for
    ///     `type`
    public static <T> T bindTree(JsonNode tree, Class<T> type) {
        if (!tree.isObject()) {
            throw new UserFacingException("expected a JSON object, which starts with {");
        }
        // The version is checked first, because a later format's new fields would otherwise be reported as
        // unknown.
        if (tree.path("format").asInt(FORMAT_VERSION) > FORMAT_VERSION) {
            throw new UserFacingException("format " + tree.path("format") + " needs a newer Capacity Lab");
        }
        try {
            return MAPPER.treeToValue(convertIntegralDoubles(tree), type);
        } catch (JacksonException e) {
            throw new UserFacingException(describeError(List.of(), e), e);
        }
    }

    /// Returns `json`, which need not be an object, as a value of `type`.
    ///
    /// @param name identifies the value in an error message
    /// @throws UserFacingException if `json` is null or not a valid value of `type`
    @SuppressWarnings("TypeParameterUnusedInFormals") // A JavaType cannot carry `T`.
    public static <T> T bindValue(String name, JsonNode json, JavaType type) {
        try {
            return requireField(name, MAPPER.<T>treeToValue(convertIntegralDoubles(json), type));
        } catch (JacksonException e) {
            throw new UserFacingException(describeError(List.of(name), e), e);
        }
    }

    /// Replaces `file` atomically with the pretty-printed JSON of `value`.
    public static void write(Path file, Object value) {
        AtomicFiles.replace(file, MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(value) + "\n");
    }

    /// Returns `value`. Record constructors call this, because a missing JSON field reaches them as null.
    ///
    /// @throws UserFacingException if `value` is null
    public static <T> T requireField(String name, @Nullable T value) {
        if (value == null) {
            throw new InvalidValueException(name, "is missing");
        }
        return value;
    }

    /// Returns a copy of `node` in which 20.0, as scripts often write it, is the integer 20. Jackson would either
    /// reject 20.0 or also truncate 2.5 to 2.
    private static JsonNode convertIntegralDoubles(JsonNode node) {
        if (node.isObject()) {
            ObjectNode copy = MAPPER.createObjectNode();
            node.forEachEntry((name, value) -> copy.set(name, convertIntegralDoubles(value)));
            return copy;
        }
        if (node.isArray()) {
            return MAPPER.createArrayNode()
                    .addAll(node.valueStream()
                            .map(JsonFiles::convertIntegralDoubles)
                            .toList());
        }
        return node.isDouble() && node.canConvertToInt()
                ? MAPPER.getNodeFactory().numberNode(node.intValue())
                : node;
    }

    /// Returns a user-facing message for `failure` that names the invalid field.
    ///
    /// @param rootPath the path of the value that was being bound
    private static String describeError(List<String> rootPath, JacksonException failure) {
        List<String> path = Stream.concat(
                        rootPath.stream(),
                        failure.getPath().stream()
                                .map(segment -> segment.getIndex() < 0
                                        ? segment.getPropertyName()
                                        : "#" + (segment.getIndex() + 1)))
                .toList();
        String fieldPath = String.join(" ", path);
        if (failure.getCause() instanceof InvalidValueException cause && path.contains(cause.getFieldName())) {
            return fieldPath + " " + cause.getReason();
        }
        if (failure.getCause() instanceof UserFacingException cause) {
            return (path.isEmpty() ? "" : fieldPath + ": ") + cause.getMessage();
        }
        return switch (failure) {
            case UnrecognizedPropertyException e ->
                "'" + fieldPath + "' is unknown; the choices are " + joinSorted(e.getKnownPropertyIds());
            case InvalidTypeIdException e when e.getTypeId() == null -> fieldPath + " needs a \"type\"";
            case InvalidTypeIdException e -> fieldPath + " has the unknown type '" + e.getTypeId() + "'";
            case InvalidNullException _ -> fieldPath + " is missing";
            case InvalidFormatException e ->
                fieldPath + " must be " + describeType(e.getTargetType()) + ", but is " + e.getValue();
            case MismatchedInputException e -> fieldPath + " must be given, as " + describeType(e.getTargetType());
            default -> fieldPath + ": " + failure.getOriginalMessage();
        };
    }

    private static String joinSorted(Collection<Object> names) {
        return names.stream().map(String::valueOf).sorted().collect(Collectors.joining(", "));
    }

    private static String describeType(@Nullable Class<?> type) {
        return switch (type == null ? "" : type.getSimpleName()) {
            case "int", "long", "Integer", "Long" -> "an integer";
            case "double", "Double" -> "a number such as 0.5";
            case "boolean", "Boolean" -> "true or false";
            case "String" -> "text";
            case "List", "ArrayList" -> "a list";
            default -> "the manual describes";
        };
    }
}
