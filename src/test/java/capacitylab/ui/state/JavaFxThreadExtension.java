package capacitylab.ui.state;

import java.lang.reflect.Method;
import java.util.concurrent.CompletableFuture;
import javafx.application.Platform;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/// Starts the JavaFX toolkit, and runs each test with its set-up and tear-down on the JavaFX thread.
final class JavaFxThreadExtension implements BeforeAllCallback, InvocationInterceptor {
    @Override
    public void beforeAll(ExtensionContext context) {
        try {
            Platform.startup(() -> {});
        } catch (IllegalStateException _) {
            // An earlier test class has started the toolkit.
        }
    }

    @Override
    public void interceptBeforeEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runOnJavaFxThread(invocation);
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runOnJavaFxThread(invocation);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runOnJavaFxThread(invocation);
    }

    @Override
    public void interceptAfterEachMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        runOnJavaFxThread(invocation);
    }

    private static void runOnJavaFxThread(Invocation<Void> invocation) throws Throwable {
        var failure = new CompletableFuture<Throwable>();
        Platform.runLater(() -> failure.complete(Assertions.catchThrowable(invocation::proceed)));
        if (failure.get() != null) {
            throw failure.get();
        }
    }
}
