import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/** The JDK's compiler builds one module after another, as in a build daemon. Each module's trees die together. */
public final class JavacDriver {
    private static JavaFileObject source(Load load, int number) {
        StringBuilder code = new StringBuilder("import java.util.*; class C" + number + " {");
        for (int i = 0; i < 30; i++) {
            code.append(String.format("""
                    private final Map<String, List<Integer>> %1$s = new HashMap<>();
                    int m%2$d(String key, C%3$d other) {
                        int sum = 0;
                        for (int value : %1$s.get(key)) { if (value > %2$d) sum += value * 3; else sum -= key.length(); }
                        return other == null ? sum : other.m%2$d(key.concat("%4$s"), null);
                    }
                    """, load.word() + i, i, load.random.nextInt(number + 1), load.text(4)));
        }
        return new SimpleJavaFileObject(URI.create("string:///C" + number + ".java"), JavaFileObject.Kind.SOURCE) {
            @Override
            public CharSequence getCharContent(boolean ignoreErrors) {
                return code + "}";
            }
        };
    }

    public static void main(String[] args) {
        Load load = new Load(args);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        for (int left = load.work(360); left > 0; left -= load.live(90)) {
            List<JavaFileObject> sources = new ArrayList<>();
            for (int i = 0; i < Math.min(left, load.live(90)); i++)
                sources.add(source(load, i));
            if (!compiler.getTask(null, null, null, List.of("-proc:none", "-d", "."), null, sources).call())
                throw new IllegalStateException("the generated sources do not compile");
        }
    }
}
