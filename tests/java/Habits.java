import com.pulumi.crds.demo.v1.Builder;
import com.pulumi.crds.demo.v1.BuilderArgs;
import com.pulumi.crds.demo.v1.enums.BuilderSpecCode;
import com.pulumi.crds.demo.v1.inputs.BuilderSpecArgs;
import com.pulumi.exceptions.MissingRequiredPropertyException;
import com.pulumi.kubernetes.meta.v1.inputs.ObjectMetaArgs;
import com.pulumi.test.PulumiTest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A program as a user writes it, for habits.yaml. */
final class Habits {
    public static void main(String[] arguments) {
        var spec = BuilderSpecArgs.builder()
            .bytes(10737418240L)
            .class_("a")
            .code(BuilderSpecCode.Value302)
            .errorRetry(true)
            .java("17")
            .port("http")
            .sizes(10737418240d)
            .tags("b", "c")
            .uid(4294967295L);
        var made = new ArrayList<Builder>();
        var sent = Engine.run(context -> {
            var metadata = ObjectMetaArgs.builder().name("lamp").build();
            made.add(new Builder("full", BuilderArgs.builder().metadata(metadata).spec(spec.build()).build()));
            made.add(new Builder("bare", BuilderArgs.builder().spec(BuilderSpecArgs.builder().java("").build()).build()));
        });

        Engine.assertEqual("kubernetes:demo.example.com/v1:Builder", sent.get("full").type);
        var expected = Map.of(
            "bytes", 10737418240d, "class", "a", "code", 302d, "error-retry", true, "java", "17", "port", "http",
            "sizes", List.of(10737418240d), "tags", List.of("b", "c"), "uid", 4294967295d);
        Engine.assertEqual(expected, sent.get("full").inputs.get("spec"));
        var bare = Map.of("apiVersion", "demo.example.com/v1", "kind", "Builder", "spec", Map.of("java", ""));
        Engine.assertEqual(bare, sent.get("bare").inputs);

        var read = PulumiTest.extractValue(made.get(0).spec());
        Engine.assertEqual(Optional.of(10737418240L), read.bytes());
        Engine.assertEqual(Optional.of(BuilderSpecCode.Value302), read.code());
        Engine.assertEqual(Optional.empty(), PulumiTest.extractValue(made.get(1).spec()).code());
        try {
            BuilderSpecArgs.builder().build();
        } catch (MissingRequiredPropertyException error) {
            System.out.println(error.getMessage());
        }
        System.exit(0);
    }
}
