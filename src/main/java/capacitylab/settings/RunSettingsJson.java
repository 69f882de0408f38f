package capacitylab.settings;

import capacitylab.error.UserFacingException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/// The JSON form of [RunSettings], which is stored in `run.json` and hashed into the run's ID.
final class RunSettingsJson {
    private RunSettingsJson() {}

    /// Writes the settings in the order of their declarations, and omits those that are at their defaults.
    static final class Serializer extends ValueSerializer<RunSettings> {
        @Override
        public void serialize(RunSettings run, JsonGenerator generator, SerializationContext context) {
            generator.writeStartObject(run);
            for (Setting<?> setting : Settings.RUN_SETTINGS) {
                if (!run.isDefault(setting)) {
                    context.defaultSerializeProperty(setting.getKey(), run.get(setting), generator);
                }
            }
            generator.writeEndObject();
        }
    }

    /// Reads each value with the deserializer that the mapper has for its type, so that a mapper can intern
    /// networks.
    static final class Deserializer extends ValueDeserializer<RunSettings> {
        private static final Map<String, Setting<?>> SETTINGS_BY_KEY =
                Settings.RUN_SETTINGS.stream().collect(Collectors.toMap(Setting::getKey, setting -> setting));

        /// The deserializers, indexed by [Setting#getIndex]. A lookup for each value would slow down opening a
        /// large study.
        private List<ValueDeserializer<Object>> valueDeserializers = List.of();

        @Override
        public void resolve(DeserializationContext context) {
            valueDeserializers = Settings.RUN_SETTINGS.stream()
                    .map(setting -> context.findRootValueDeserializer(setting.getJavaType()))
                    .toList();
        }

        @Override
        public boolean isCachable() {
            return true;
        }

        @Override
        public RunSettings deserialize(JsonParser parser, DeserializationContext context) {
            if (!parser.isExpectedStartObjectToken()) {
                return (RunSettings) context.handleUnexpectedToken(RunSettings.class, parser);
            }
            Map<Setting<?>, Object> values = HashMap.newHashMap(SETTINGS_BY_KEY.size());
            for (String key = parser.nextName(); key != null; key = parser.nextName()) {
                Setting<?> setting = SETTINGS_BY_KEY.get(key);
                if (setting == null) {
                    throw UnrecognizedPropertyException.from(
                            parser, RunSettings.class, key, List.<Object>copyOf(SETTINGS_BY_KEY.keySet()));
                }
                try {
                    if (parser.nextToken() != JsonToken.VALUE_NULL) {
                        values.put(
                                setting,
                                valueDeserializers.get(setting.getIndex()).deserialize(parser, context));
                    }
                } catch (JacksonException | UserFacingException e) {
                    throw DatabindException.wrapWithPath(
                            context, e, new JacksonException.Reference(RunSettings.class, key));
                }
            }
            try {
                return RunSettings.of(values);
            } catch (UserFacingException e) {
                throw DatabindException.from(parser, e.getMessage(), e);
            }
        }
    }
}
