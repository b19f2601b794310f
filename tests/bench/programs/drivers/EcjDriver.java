import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;

/** Eclipse's compiler builds one project again and again, as an editor does after each change. */
public final class EcjDriver {
    private static String source(Load load, int number) {
        StringBuilder code = new StringBuilder("class C" + number + " {");
        for (int i = 0; i < 30; i++) {
            code.append(String.format("""
                    interface Step%2$d<T> { T apply(T value, int times); }
                    private final long[] %1$s = new long[%2$d + 1];
                    long m%2$d(Step%2$d<long[]> step, C%3$d other) {
                        long sum = 0;
                        for (long value : step.apply(%1$s, %2$d)) { switch ((int) value) { case 1: sum++; default: sum *= 3; } }
                        return other == null ? sum : other.m%2$d(null, null) + "%4$s".length();
                    }
                    """, load.word() + i, i, load.random.nextInt(number + 1), load.text(4)));
        }
        return code + "}";
    }

    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        Path project = Files.createDirectory(Path.of("project"));
        for (int i = 0; i < load.live(200); i++)
            Files.writeString(project.resolve("C" + i + ".java"), source(load, i));
        PrintWriter out = new PrintWriter(System.out, true);
        for (int left = load.work(600); left > 0; left -= load.live(200)) {
            if (!BatchCompiler.compile("-1.8 -nowarn -proc:none -d none project", out, out, null))
                throw new IllegalStateException("the generated sources do not compile");
        }
    }
}
