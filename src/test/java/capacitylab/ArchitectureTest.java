package capacitylab;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.apache.commons.lang3.Strings;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /// Every package, from the lowest layer to the highest.
    private static final List<String> LAYERS = List.of(
            "error",
            "format",
            "io.file",
            "io.json",
            "io.csv",
            "platform",
            "task",
            "io.numpy",
            "random",
            "stats",
            "network",
            "data.transform",
            "data",
            "data.download",
            "data.cifar",
            "data.synthetic",
            "data.imagedir",
            "data.diet",
            "data.repository",
            "engine",
            "engine.dl4j",
            "engine.plan",
            "engine.cpu",
            "engine.gpu",
            "engine.gpu.cuda",
            "engine.gpu.opencl",
            "engine.backend",
            "engine.verify",
            "engine.benchmark",
            "engine.select",
            "settings",
            "run",
            "model",
            "training",
            "evaluation",
            "rsa",
            "rsa.io",
            "human",
            "experiment",
            "experiment.store",
            "experiment.execution",
            "experiment.slurm",
            "analysis.results",
            "analysis.query",
            "analysis.replication",
            "analysis.rsa",
            "analysis.yoked",
            "lesson",
            "chart",
            "figure.plot",
            "figure",
            "report",
            "api",
            "worker",
            "ui.state",
            "ui.controls",
            "ui.bench",
            "ui.network",
            "ui.evaluation",
            "ui.images",
            "ui.studies",
            "ui.results",
            "ui.results.plot",
            "ui.human",
            "ui.brain",
            "ui.lessons",
            "ui.shell",
            "cli");

    private static final JavaClasses PRODUCT_CLASSES = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("capacitylab");

    /// Returns the index in [#LAYERS] of the package of `type`, or -1 if it is not listed.
    private static int findLayerIndex(JavaClass type) {
        return LAYERS.indexOf(Strings.CS.removeStart(type.getPackageName(), "capacitylab."));
    }

    @Test
    void everyPackageHasLayer() {
        assertThat(PRODUCT_CLASSES).filteredOn(type -> findLayerIndex(type) < 0).isEmpty();
    }

    @Test
    void packagesDependOnlyOnLowerLayers() {
        assertThat(PRODUCT_CLASSES.stream()
                        .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
                        .filter(dependency -> findLayerIndex(dependency.getTargetClass())
                                > findLayerIndex(dependency.getOriginClass())))
                .isEmpty();
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("capacitylab.(**)").should().beFreeOfCycles().check(PRODUCT_CLASSES);
    }

    @Test
    void viewsDoNotDependOnEachOther() {
        slices().matching("capacitylab.ui.(*)..")
                .should()
                .notDependOnEachOther()
                .ignoreDependency(resideInAPackage("capacitylab.ui.shell"), alwaysTrue())
                .ignoreDependency(alwaysTrue(), resideInAnyPackage("capacitylab.ui.state", "capacitylab.ui.controls"))
                .check(PRODUCT_CLASSES);
    }

    @Test
    void onlyTheWindowUsesJavaFx() {
        noClasses()
                .that()
                .resideOutsideOfPackage("capacitylab.ui..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javafx..", "org.jfree.chart.fx..")
                .check(PRODUCT_CLASSES);
    }

    @Test
    void onlyTheReferenceEngineUsesDeeplearning4j() {
        noClasses()
                .that()
                .resideOutsideOfPackage("capacitylab.engine.dl4j")
                .should()
                // ONNX's schema classes are built on ND4J's copy of protobuf, which loads no native code.
                .dependOnClassesThat(resideInAnyPackage("org.nd4j..", "org.deeplearning4j..")
                        .and(DescribedPredicate.not(resideInAPackage("org.nd4j.shade.protobuf.."))))
                .check(PRODUCT_CLASSES);
    }

    @Test
    void viewModelsDoNotDependOnControls() {
        noClasses()
                .that()
                .haveSimpleNameEndingWith("Model")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("javafx.scene..", "javafx.stage..")
                .check(PRODUCT_CLASSES);
    }

    @Test
    void nothingIsReadByJavaSerialisation() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveSimpleName("ObjectInputStream")
                .orShould()
                .callMethodWhere(DescribedPredicate.describe(
                        "opens a model zip",
                        call -> call.getTargetOwner().getSimpleName().equals("ModelSerializer")
                                && !call.getName().equals("writeModel")))
                .check(PRODUCT_CLASSES);
    }
}
