import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;

/**
 * Has Groovy compile and run scripts in a loop, each in a new shell, as a rule engine or a CI server does.
 *
 * Arguments: GROOVY_LIB SCRIPTS CLOSURES. The exit status is 3 after an OutOfMemoryError.
 */
public final class ScriptHost {
    private static final int OUT_OF_MEMORY = 3;

    private ScriptHost() {
    }

    public static void main(String[] args) throws Exception {
        List<URL> jars = new ArrayList<>();
        for (File jar : new File(args[0]).listFiles()) {
            if (jar.getName().matches("groovy-[0-9.]+jar|asm.*|antlr.*"))
                jars.add(jar.toURI().toURL());
        }
        Class<?> shell = new URLClassLoader(jars.toArray(new URL[0])).loadClass("groovy.lang.GroovyShell");
        Runtime runtime = Runtime.getRuntime();
        Class.forName("java.lang.Shutdown"); // a full metaspace could not load it
        try {
            for (int i = 0; i < Integer.parseInt(args[1]); i++) {
                String script = script(i, Integer.parseInt(args[2]));
                shell.getMethod("evaluate", String.class).invoke(shell.getConstructor().newInstance(), script);
            }
        } catch (Throwable failure) {
            for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
                if (cause instanceof OutOfMemoryError)
                    runtime.halt(OUT_OF_MEMORY);
            }
            throw failure;
        }
        Thread.sleep(200);
    }

    private static String script(int number, int closures) {
        StringBuilder script = new StringBuilder("def rules = []\n");
        for (int i = 0; i < closures; i++)
            script.append("rules << { it * ").append(number).append(" + ").append(i).append(" }\n");
        return script.append("rules[0](1)\n").toString();
    }
}
