package capacitylab.settings;

import capacitylab.format.KeywordEnum;
import capacitylab.format.Ranges;
import capacitylab.format.TextFormats;
import capacitylab.io.json.JsonFiles;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ClassUtils;
import tools.jackson.databind.JavaType;

/// The type and range of a [Setting]'s values. A form switches over it to choose a control.
public sealed interface SettingType<T> {
    /// Returns the type that JSON is bound to.
    JavaType createJavaType();

    /// Returns a description of the permitted values, such as "0 to 100".
    String describeValues();

    /// Returns `value` in its canonical form.
    ///
    /// @param name identifies the value in an error message
    /// @throws UserFacingException if `value` is out of range
    default T validate(String name, T value) {
        return value;
    }

    /// Returns `value` as a user would type it.
    default String formatValue(T value) {
        return value.toString();
    }

    /// A real number from `min` to `max`, both inclusive.
    record RealRange(double min, double max) implements SettingType<Double> {
        @Override
        public JavaType createJavaType() {
            return JsonFiles.MAPPER.constructType(double.class);
        }

        @Override
        public String describeValues() {
            return TextFormats.formatNumber(min) + " to " + TextFormats.formatNumber(max);
        }

        @Override
        public Double validate(String name, Double value) {
            Ranges.requireRange(name, value, min, max);
            return value;
        }

        @Override
        public String formatValue(Double value) {
            return TextFormats.formatNumber(value);
        }
    }

    /// An integer from `min` to `max`, both inclusive.
    record IntegerRange(int min, int max) implements SettingType<Integer> {
        @Override
        public JavaType createJavaType() {
            return JsonFiles.MAPPER.constructType(int.class);
        }

        @Override
        public String describeValues() {
            return min + " to " + max;
        }

        @Override
        public Integer validate(String name, Integer value) {
            Ranges.requireRange(name, value, min, max);
            return value;
        }
    }

    /// A boolean value.
    record Flag() implements SettingType<Boolean> {
        @Override
        public JavaType createJavaType() {
            return JsonFiles.MAPPER.constructType(boolean.class);
        }

        @Override
        public String describeValues() {
            return "true, false";
        }
    }

    /// A constant of `enumClass`.
    record Choice<E extends Enum<E> & KeywordEnum>(Class<E> enumClass) implements SettingType<E> {
        @Override
        public JavaType createJavaType() {
            return JsonFiles.MAPPER.constructType(enumClass);
        }

        @Override
        public String describeValues() {
            return Stream.of(enumClass.getEnumConstants())
                    .map(KeywordEnum::getKeyword)
                    .collect(Collectors.joining(", "));
        }

        @Override
        public String formatValue(E value) {
            return value.getKeyword();
        }
    }

    /// A list that is one value, not a sweep. Duplicates are removed.
    record ListOf<E>(SettingType<E> element, int minSize, int maxSize) implements SettingType<List<E>> {
        @Override
        public JavaType createJavaType() {
            JavaType elementType = element.createJavaType();
            return JsonFiles.MAPPER
                    .getTypeFactory()
                    .constructCollectionType(
                            List.class,
                            elementType.isPrimitive()
                                    ? JsonFiles.MAPPER.constructType(
                                            ClassUtils.primitiveToWrapper(elementType.getRawClass()))
                                    : elementType);
        }

        @Override
        public String describeValues() {
            return "a list of " + element.describeValues();
        }

        @Override
        public List<E> validate(String name, List<E> values) {
            Ranges.requireRange("the number of values of " + name, values.size(), minSize, maxSize);
            return values.stream()
                    .map(value -> element.validate(name, value))
                    .distinct()
                    .toList();
        }

        @Override
        public String formatValue(List<E> values) {
            return values.stream().map(element::formatValue).collect(Collectors.joining(", "));
        }
    }

    /// Any instance of `valueClass`, which validates itself when it is constructed.
    ///
    /// @param description a description of the permitted values
    record InstanceOf<T>(Class<T> valueClass, String description, Function<T, String> formatter)
            implements SettingType<T> {
        @Override
        public JavaType createJavaType() {
            return JsonFiles.MAPPER.constructType(valueClass);
        }

        @Override
        public String describeValues() {
            return description;
        }

        @Override
        public String formatValue(T value) {
            return formatter.apply(value);
        }
    }
}
