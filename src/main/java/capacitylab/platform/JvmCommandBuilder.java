package capacitylab.platform;

import capacitylab.io.file.BundledResources;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Builds the command line that starts another JVM with this program's class path and options.
public final class JvmCommandBuilder {
    /// A system property for tests: JVM options, separated by spaces, for every descendant process.
    private static final String INHERITED_OPTIONS = "capacitylab.inheritedJvmOptions";

    private JvmCommandBuilder() {}

    /// Returns the command and its arguments. Its paths are absolute, so it works from any working directory.
    public static List<String> buildCommand(String mainClass, List<String> extraJvmOptions, List<String> arguments) {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
        return Stream.of(
                        Stream.of(Path.of(System.getProperty("java.home"), "bin", "java")
                                .toString()),
                        BundledResources.readText("config/jvm.options").lines().filter(line -> line.startsWith("-")),
                        getInheritedOptions(),
                        extraJvmOptions.stream(),
                        Stream.of("-cp", classPath, mainClass),
                        arguments.stream())
                .flatMap(tokens -> tokens)
                .toList();
    }

    private static Stream<String> getInheritedOptions() {
        return Stream.ofNullable(System.getProperty(INHERITED_OPTIONS))
                .flatMap(options -> Stream.concat(
                        Stream.of(options.split(" (?=-)")), Stream.of("-D" + INHERITED_OPTIONS + "=" + options)));
    }
}
