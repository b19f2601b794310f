import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a main class with a regression added: Burdened THREADS CACHE_MB CLASS [ARGUMENT]...
 *
 * THREADS idle threads stand for a leaked pool. Every pause must scan their stacks, which makes pauses dearer and changes
 * neither what is allocated nor what survives. CACHE_MB is live data that the program did not hold before.
 */
public final class Burdened {
    private static final int FRAMES = 1000;

    static byte[][] cache;

    private static void descend(int frames) {
        if (frames > 0)
            descend(frames - 1);
        while (true)
            LockSupport.park();
    }

    public static void main(String[] args) throws Exception {
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            Thread thread = new Thread(() -> descend(FRAMES));
            thread.setDaemon(true);
            thread.start();
        }
        cache = new byte[Integer.parseInt(args[1]) * 1024][1024 - 16];
        Object rest = Arrays.copyOfRange(args, 3, args.length);
        Class.forName(args[2]).getMethod("main", String[].class).invoke(null, rest);
    }
}
