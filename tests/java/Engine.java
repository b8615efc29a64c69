import com.pulumi.Context;
import com.pulumi.test.Mocks;
import com.pulumi.test.PulumiTest;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Runs a program on Pulumi's mocks, which return each resource's inputs as its state. */
final class Engine implements Mocks {
    private final Map<String, ResourceArgs> sent = new ConcurrentHashMap<>();

    /** What the program sent, by the name of each resource. */
    static Map<String, ResourceArgs> run(Consumer<Context> program) {
        var engine = new Engine();
        PulumiTest.withMocks(engine).runTest(program).throwOnError();
        return engine.sent;
    }

    static void assertEqual(Object expected, Object actual) {
        if (!Objects.equals(expected, actual)) {
            throw new AssertionError("expected " + expected + "\n but got " + actual);
        }
    }

    @Override
    public CompletableFuture<ResourceResult> newResourceAsync(ResourceArgs args) {
        sent.put(args.name, args);
        return CompletableFuture.completedFuture(ResourceResult.of(Optional.of(args.name), args.inputs));
    }
}
