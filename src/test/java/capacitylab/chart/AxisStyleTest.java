package capacitylab.chart;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;

class AxisStyleTest {
    /// Jackson creates a style's axes first, so this is the order in a process that starts by reading a saved figure.
    @Test
    void classInitialisesBeforeFigureStyle() throws Exception {
        var classPath = new ArrayList<URL>();
        for (String entry : StringUtils.split(System.getProperty("java.class.path"), File.pathSeparator)) {
            classPath.add(Path.of(entry).toUri().toURL());
        }
        try (var loader = new URLClassLoader(classPath.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
            assertThat(loader.loadClass(AxisStyle.class.getName())
                            .getField("AUTOMATIC")
                            .get(null))
                    .hasToString(AxisStyle.AUTOMATIC.toString());
        }
    }
}
