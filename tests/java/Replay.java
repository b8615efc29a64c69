import com.google.gson.Gson;
import com.pulumi.core.Either;
import com.pulumi.core.Output;
import com.pulumi.core.annotations.CustomType;
import com.pulumi.core.annotations.EnumType;
import com.pulumi.core.annotations.Export;
import com.pulumi.core.annotations.Import;
import com.pulumi.resources.Resource;
import com.pulumi.resources.ResourceArgs;
import com.pulumi.test.PulumiTest;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes each manifest of a JSON file with the SDK's typed builders, and checks that it is sent exactly and that its
 * values are read back. Each item of the file has a {@code class} and a {@code manifest}.
 */
final class Replay {
    /** A value does not fit a type, which may be only one member of a union. */
    private static final class Mismatch extends Exception {
        private static final long serialVersionUID = 1;

        Mismatch(Object value, Type type) {
            super(value + " does not fit " + type.getTypeName());
        }
    }

    public static void main(String[] arguments) throws Exception {
        var cases = new Gson().fromJson(Files.readString(Path.of(arguments[0])), Map[].class);
        var resources = new ArrayList<Resource>();
        var sent = Engine.run(context -> {
            for (Map<?, ?> each : cases) {
                resources.add(create((String) each.get("class"), "r" + resources.size(), each.get("manifest")));
            }
        });
        for (int index = 0; index < cases.length; index++) {
            var manifest = (Map<?, ?>) cases[index].get("manifest");
            Engine.assertEqual(manifest, sent.get("r" + index).inputs);
            for (Field field : resources.get(index).getClass().getDeclaredFields()) {
                var output = (Output<?>) getter(field).invoke(resources.get(index));
                assertRead(manifest.get(field.getAnnotation(Export.class).name()), PulumiTest.extractValue(output));
            }
        }
        System.out.println("replayed " + cases.length);
        System.exit(0);
    }

    private static Resource create(String className, String name, Object manifest) {
        try {
            for (var constructor : Class.forName(className).getConstructors()) {
                if (constructor.getParameterCount() == 2) {
                    var fields = new HashMap<>((Map<?, ?>) manifest);
                    fields.keySet().removeAll(List.of("apiVersion", "kind"));
                    return (Resource) constructor.newInstance(name, build(fields, constructor.getParameterTypes()[1]));
                }
            }
            throw new NoSuchMethodException(className);
        } catch (ReflectiveOperationException | Mismatch error) {
            throw new AssertionError(className, error);
        }
    }

    private static Object build(Map<?, ?> fields, Class<?> args) throws ReflectiveOperationException, Mismatch {
        var builder = args.getMethod("builder").invoke(null);
        var left = new HashMap<>(fields);
        for (Field field : args.getDeclaredFields()) {
            var input = field.getAnnotation(Import.class);
            if (input != null && left.containsKey(input.name())) {
                var setter = builder.getClass().getMethod(getter(field).getName(), Output.class);
                var type = argument(setter.getGenericParameterTypes()[0], 0);
                setter.invoke(builder, Output.of(typed(left.remove(input.name()), type)));
            }
        }
        if (!left.isEmpty()) {
            throw new Mismatch(left, args);
        }
        return builder.getClass().getMethod("build").invoke(builder);
    }

    private static Object typed(Object value, Type type) throws ReflectiveOperationException, Mismatch {
        var raw = (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
        if (raw == Either.class) {
            try {
                return Either.ofLeft(typed(value, argument(type, 0)));
            } catch (Mismatch ofLeft) {
                return Either.ofRight(typed(value, argument(type, 1)));
            }
        } else if (raw == List.class && value instanceof List<?> items) {
            var list = new ArrayList<>();
            for (var item : items) {
                list.add(typed(item, argument(type, 0)));
            }
            return list;
        } else if (raw == Map.class && value instanceof Map<?, ?> entries) {
            var map = new HashMap<>();
            for (var entry : entries.entrySet()) {
                map.put(entry.getKey(), typed(entry.getValue(), argument(type, 1)));
            }
            return map;
        } else if (ResourceArgs.class.isAssignableFrom(raw) && value instanceof Map<?, ?> fields) {
            return build(fields, raw);
        } else if (raw == Integer.class && value instanceof Double number && number == number.intValue()) {
            return number.intValue();
        } else if (raw == Long.class && value instanceof Double number) {
            return number.longValue();
        } else if (raw.isEnum()) {
            for (var constant : raw.getEnumConstants()) {
                if (raw.getMethod("getValue").invoke(constant).equals(value)) {
                    return constant;
                }
            }
        } else if (raw.isInstance(value)) {
            return value;
        }
        throw new Mismatch(value, type);
    }

    /** Every field that the output has a getter for holds what the manifest has there. */
    private static void assertRead(Object expected, Object read) throws ReflectiveOperationException {
        if (expected == null) {
            return;
        } else if (read instanceof Optional<?> optional) {
            assertRead(expected, optional.orElse(null));
        } else if (read instanceof Either<?, ?> either) {
            assertRead(expected, either.isLeft() ? either.left() : either.right());
        } else if (read instanceof List<?> items) {
            Engine.assertEqual(((List<?>) expected).size(), items.size());
            for (int index = 0; index < items.size(); index++) {
                assertRead(((List<?>) expected).get(index), items.get(index));
            }
        } else if (read instanceof Map<?, ?> entries) {
            for (var entry : ((Map<?, ?>) expected).entrySet()) {
                assertRead(entry.getValue(), entries.get(entry.getKey()));
            }
        } else if (read != null && read.getClass().isAnnotationPresent(EnumType.class)) {
            Engine.assertEqual(expected, read.getClass().getMethod("getValue").invoke(read));
        } else if (read != null && read.getClass().isAnnotationPresent(CustomType.class)) {
            for (Method setter : read.getClass().getMethod("builder").getReturnType().getMethods()) {
                for (var key : Arrays.asList(setter.getAnnotationsByType(CustomType.Setter.class))) {
                    var name = key.value().isEmpty() ? setter.getName() : key.value();
                    assertRead(((Map<?, ?>) expected).get(name), read.getClass().getMethod(setter.getName()).invoke(read));
                }
            }
        } else {
            Engine.assertEqual(expected, read instanceof Number number ? (Object) number.doubleValue() : read);
        }
    }

    /** The official SDK names a field as its getter, and k8sgen puts {@code _} before that. */
    private static Method getter(Field field) throws NoSuchMethodException {
        return field.getDeclaringClass().getMethod(field.getName().replaceFirst("^_", ""));
    }

    private static Type argument(Type generic, int position) {
        return ((ParameterizedType) generic).getActualTypeArguments()[position];
    }
}
