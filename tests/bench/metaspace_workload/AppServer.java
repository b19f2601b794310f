import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;

/**
 * Deploys applications as a server does: each is a class loader with a random part of a real library.
 *
 * Arguments: JAR SEED RESIDENT REDEPLOYS WINDOW LEAK_EVERY RESTART_AT ROUNDS. It deploys RESIDENT applications for good, then
 * REDEPLOYS more that are undeployed once WINDOW newer ones exist, except each LEAK_EVERY-th (0: none). At redeploy
 * RESTART_AT (0: never) it undeploys half of the residents and calls System.gc() twice. Requests make garbage all along.
 * At the end it serves ROUNDS more rounds of them, and loads nothing. The exit status is 3 after an OutOfMemoryError.
 */
public final class AppServer {
    private static final int OUT_OF_MEMORY = 3, PAUSE_MS = 12, REQUESTS = 600;

    private static final Map<String, byte[]> LIBRARY = new TreeMap<>();
    private static final List<ClassLoader> RESIDENTS = new ArrayList<>(), LEAKED = new ArrayList<>();
    private static final Deque<ClassLoader> RECENT = new ArrayDeque<>();
    private static final byte[][] SESSIONS = new byte[500][];

    private static final class Application extends ClassLoader {
        Application() {
            super(null);
        }

        @Override
        protected Class<?> findClass(String name) throws ClassNotFoundException {
            byte[] file = LIBRARY.get(name);
            if (file == null)
                throw new ClassNotFoundException(name);
            return defineClass(name, file, 0, file.length);
        }
    }

    private final Random random;
    private final List<String> names = new ArrayList<>(LIBRARY.keySet());

    private AppServer(long seed) {
        random = new Random(seed);
    }

    public static void main(String[] args) throws Exception {
        read(args[0]);
        int[] numbers = new int[args.length];
        for (int i = 1; i < args.length; i++)
            numbers[i] = Integer.parseInt(args[i]);
        Runtime runtime = Runtime.getRuntime();
        Class.forName("java.lang.Shutdown"); // a full metaspace could not load it
        try {
            new AppServer(numbers[1]).run(numbers[2], numbers[3], numbers[4], numbers[5], numbers[6], numbers[7]);
        } catch (OutOfMemoryError error) {
            runtime.halt(OUT_OF_MEMORY);
        }
        Thread.sleep(200);
    }

    private static void read(String path) throws IOException {
        byte[] buffer = new byte[1 << 16];
        try (JarFile jar = new JarFile(path)) {
            for (JarEntry entry : Collections.list(jar.entries())) {
                if (!entry.getName().endsWith(".class"))
                    continue;
                ByteArrayOutputStream file = new ByteArrayOutputStream();
                try (InputStream in = jar.getInputStream(entry)) {
                    for (int count; (count = in.read(buffer)) > 0;)
                        file.write(buffer, 0, count);
                }
                LIBRARY.put(entry.getName().replace(".class", "").replace('/', '.'), file.toByteArray());
            }
        }
    }

    private void run(int residents, int redeploys, int window, int leakEvery, int restartAt, int rounds)
            throws Exception {
        for (int i = 0; i < residents; i++)
            RESIDENTS.add(deploy());
        for (int i = 1; i <= redeploys; i++) {
            (leakEvery > 0 && i % leakEvery == 0 ? LEAKED : RECENT).add(deploy());
            if (RECENT.size() > window)
                RECENT.remove();
            if (i == restartAt) {
                RESIDENTS.subList(0, residents / 2).clear();
                System.gc();
                System.gc();
            }
        }
        for (int i = 0; i < rounds; i++)
            serve();
    }

    private ClassLoader deploy() throws InterruptedException {
        ClassLoader application = new Application();
        for (int left = 40 + random.nextInt(300); left > 0; left--) {
            try {
                application.loadClass(names.get(random.nextInt(names.size())));
            } catch (ClassNotFoundException | LinkageError missing) {
                // It needs a library that is not there.
            }
        }
        serve();
        return application;
    }

    private void serve() throws InterruptedException {
        for (int i = 0; i < REQUESTS; i++)
            SESSIONS[random.nextInt(SESSIONS.length)] = new byte[1 + random.nextInt(8192)];
        Thread.sleep(PAUSE_MS);
    }
}
