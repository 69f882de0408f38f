package capacitylab;

import static org.assertj.core.api.Assertions.assertThat;

import capacitylab.analysis.results.ResultTables;
import capacitylab.experiment.Experiment;
import capacitylab.format.KeywordEnum;
import capacitylab.io.json.JsonFiles;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.RecordComponent;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import tools.jackson.databind.JsonNode;

/// Pins the keys, keywords and columns of stored files, most of which derive from Java names. Records and enums are
/// matched by content, so a class may be renamed or moved, but its components and constants may not.
class StoredNamesTest {
    private static final List<String> RECORD_KEYS = new ArrayList<>();
    private static final List<List<String>> ENUM_KEYWORDS = new ArrayList<>();

    @BeforeAll
    static void scanClasses() throws IOException, URISyntaxException, ClassNotFoundException {
        Path root = Path.of(JsonFiles.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        List<String> classNames;
        try (Stream<Path> files = Files.walk(root)) {
            classNames = files.map(file -> root.relativize(file).toString())
                    .filter(name -> name.endsWith(".class"))
                    .map(name -> name.replaceFirst("\\.class$", "").replace(File.separatorChar, '.'))
                    .toList();
        }
        for (String className : classNames) {
            Class<?> type = Class.forName(className, false, JsonFiles.class.getClassLoader());
            if (type.isRecord()) {
                RECORD_KEYS.add(formatKeys(type));
            } else if (type.isEnum() && KeywordEnum.class.isAssignableFrom(type)) {
                ENUM_KEYWORDS.add(Stream.of(type.getEnumConstants())
                        .map(constant -> ((KeywordEnum) constant).getKeyword())
                        .toList());
            }
        }
    }

    private static String formatKeys(Class<?> record) {
        JsonTypeName tag = record.getAnnotation(JsonTypeName.class);
        return Stream.concat(
                        Stream.ofNullable(tag).map(name -> name.value() + ":"),
                        Stream.of(record.getRecordComponents()).map(StoredNamesTest::getJsonKey))
                .collect(Collectors.joining(" "));
    }

    private static String getJsonKey(RecordComponent component) {
        JsonProperty property = component.getAccessor().getAnnotation(JsonProperty.class);
        return property == null || property.value().isEmpty() ? component.getName() : property.value();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/stored-keys.csv", delimiter = '|')
    void storedRecordKeepsItsKeys(String location, String keys) {
        assertThat(RECORD_KEYS.contains(keys))
                .as("a record for %s has the keys '%s'", location, keys)
                .isTrue();
    }

    @ParameterizedTest
    @CsvFileSource(resources = "/stored-keywords.csv")
    void storedEnumKeepsItsKeywords(String keywords) {
        assertThat(ENUM_KEYWORDS).anyMatch(actual -> actual.containsAll(List.of(keywords.split(" "))), keywords);
    }

    @Test
    void experimentFileHasTheKeysOfAStoredExperiment() {
        assertThat(RECORD_KEYS)
                .filteredOn("format name study data weights settings origin"::equals)
                .hasSize(2);
    }

    @Test
    void runSettingsKeepTheirHashedJson() {
        Experiment experiment = Experiment.parse(JsonFiles.MAPPER.readTree("""
                {"study": "diets", "settings": {
                  "network": {"name": "n", "layers": []}, "condition": "shuffled-labels", "sigma": 1, "bottleneck": 2,
                  "inverseTimeDecay": 0.0001, "diet": "living", "start": "fine-tune", "shuffledShare": 0.5}}
                """), Path.of("experiment.json"));
        assertThat(JsonFiles.MAPPER.writeValueAsString(experiment.expandRuns().getFirst()))
                .isEqualTo("""
                {"network":{"name":"n","layers":[]},"condition":"shuffled-labels","sigma":1.0,"activation":"relu",\
                "bottleneck":"2","seed":1,"imagesPerClass":200,"batch":50,"epochs":20,"learningRate":0.05,\
                "decay":0.95,"decayEvery":0,"momentum":0.9,"precision":"tf32","shuffledShare":0.5,\
                "start":"fine-tune","diet":"living","inverseTimeDecay":1.0E-4}""");
    }

    @Test
    void getterOfARecordIsNotAJsonKey() {
        record Sample(int value) {
            @SuppressWarnings("EffectivelyPrivate") // Jackson would infer a property only from a public getter.
            public int getDoubledValue() {
                return 2 * value;
            }
        }
        var sample = new Sample(1);
        assertThat(JsonFiles.MAPPER.<JsonNode>valueToTree(sample).propertyNames())
                .as("the keys of a record whose getter returns %d", sample.getDoubledValue())
                .containsExactly("value");
    }

    @Test
    void resultsCsvKeepsItsColumnPositions() {
        assertThat(String.join(",", ResultTables.buildRunTable(List.of()).columns()))
                .startsWith("""
                run,data,network,condition,sigma,activation,bottleneck,seed,shuffled_share,start,status,\
                train_accuracy,test_accuracy,train_loss,test_loss,images_per_class,batch,epochs,learning_rate,decay,\
                decay_every,momentum,pretrained,noise_changes,engine,precision,failure,seconds,inverse_time_decay,\
                architecture,parameters,layer_overrides""");
    }

    @Test
    void curvesCsvKeepsItsColumnPositions() {
        assertThat(String.join(",", ResultTables.buildMetricsTable(List.of()).columns()))
                .startsWith("""
                run,data,network,condition,sigma,activation,bottleneck,seed,shuffled_share,start,status,\
                step,epoch,current_sigma,train_accuracy,train_loss,test_accuracy,test_loss,test_images,\
                architecture,parameters,layer_overrides""");
    }
}
