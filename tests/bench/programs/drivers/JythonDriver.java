import java.util.Properties;
import org.python.util.PythonInterpreter;

/** Jython runs a script that counts the words of messages, and keeps the counts of the latest in a window. */
public final class JythonDriver {
    private static final String SCRIPT = """
            window, totals = [], {}
            for i in xrange(messages):
                counts = {}
                for word in source.get().split():
                    counts[word[:4]] = counts.get(word[:4], 0) + 1
                top = sorted(counts.items(), key=lambda pair: -pair[1])[:12]
                for word, count in top:
                    totals[word] = totals.get(word, 0) + count
                if i < kept:
                    window.append(top)
                else:
                    window[i % kept] = top
            """;

    public static void main(String[] args) {
        Load load = new Load(args);
        Properties settings = new Properties();
        settings.put("python.import.site", "false");
        settings.put("python.cachedir.skip", "true");
        settings.put("python.home", "/usr/share/jython");
        PythonInterpreter.initialize(System.getProperties(), settings, new String[0]);
        PythonInterpreter python = new PythonInterpreter();
        python.set("source", new Messages(load));
        python.set("messages", load.work(60_000));
        python.set("kept", load.live(7000));
        python.exec(SCRIPT);
    }

    /** Public, so that the script can call it. */
    public static final class Messages {
        private final Load load;

        Messages(Load load) {
            this.load = load;
        }

        public String get() {
            return load.text(40);
        }
    }
}
