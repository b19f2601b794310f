import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/**
 * A service that goes on running whatever is wrong with it, until its standard input ends. It prints "ready" once it is
 * in the state that its first argument names:
 *
 * - healthy: keeps 16 MB, and makes garbage at 50 MB a second;
 * - counted: works for a while, with two calls of System.gc(), and then is idle;
 * - thrashing: keeps as much as the heap can hold, less 2%, and makes garbage as fast as it can;
 * - leaking: as healthy, but the garbage lives for a while, and so many KB a second are kept for good;
 * - loading: loads and keeps classes until metaspace is full, and tries again ten times a second;
 * - native: as healthy, with so many MB of direct buffers.
 */
public final class Service {
    private static final int ARRAYS_PER_MB = 1024, TICK_MS = 10;
    private static final byte[] READY = {'r', 'e', 'a', 'd', 'y', '\n'};
    private static final LinkedList<byte[]> KEPT = new LinkedList<byte[]>();
    private static final List<Object> HELD = new ArrayList<Object>();
    private static final byte[][] RING = new byte[8 * ARRAYS_PER_MB][];

    /** Written so that the compiler cannot remove an allocation. */
    static volatile Object sink;

    private static final class Loader extends ClassLoader {
        Loader(byte[] file) {
            super(null);
            defineClass(null, file, 0, file.length);
        }
    }

    public static void main(String[] args) throws Exception {
        String mode = args[0];
        int amount = args.length > 1 && args[1].matches("[0-9]+") ? Integer.parseInt(args[1]) : 0;
        haltWhenInputEnds();
        say(0);
        keep(mode.equals("thrashing") ? 0 : 16 * ARRAYS_PER_MB);
        if (mode.equals("counted"))
            workAndRest();
        else if (mode.equals("thrashing"))
            thrash();
        else if (mode.equals("loading"))
            loadClasses();
        for (int i = 0; mode.equals("native") && i < amount; i++)
            HELD.add(ByteBuffer.allocateDirect(1 << 20));
        serve(mode.equals("leaking") ? amount : 0);
    }

    private static void haltWhenInputEnds() throws ClassNotFoundException {
        final Runtime runtime = Runtime.getRuntime();
        Class.forName("java.lang.Shutdown");
        new Thread() {
            @Override
            public void run() {
                try {
                    System.in.read();
                } catch (IOException unreadable) {
                    runtime.halt(1);
                }
                runtime.halt(0);
            }
        }.start();
    }

    /** Says nothing at first, to load what saying takes while there is memory for it. */
    private static void say(int length) {
        System.err.write(READY, 0, length);
        System.err.flush();
    }

    private static void keep(long arrays) {
        for (long i = 0; i < arrays; i++)
            KEPT.add(new byte[1008]);
    }

    private static void garbage(int arrays) {
        for (int i = 0; i < arrays; i++)
            sink = new byte[1008];
    }

    private static void workAndRest() throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            if (i > 0)
                System.gc();
            garbage(100 * ARRAYS_PER_MB);
        }
        say(READY.length);
        Thread.sleep(Long.MAX_VALUE);
    }

    private static void serve(int leakedKbPerS) throws InterruptedException {
        say(READY.length);
        long startMs = System.currentTimeMillis(), leaked = 0;
        for (int slot = 0;; Thread.sleep(TICK_MS)) {
            garbage(ARRAYS_PER_MB / 2);
            for (int i = 0; leakedKbPerS > 0 && i < ARRAYS_PER_MB; i++)
                RING[slot++ % RING.length] = new byte[1008];
            long due = (System.currentTimeMillis() - startMs) * leakedKbPerS / 1000;
            keep(due - leaked);
            leaked = due;
        }
    }

    private static void thrash() {
        keep(1);
        KEPT.removeFirst();
        try {
            keep(Long.MAX_VALUE);
        } catch (OutOfMemoryError full) {
            for (int i = KEPT.size() / 50; i > 0; i--)
                KEPT.removeFirst();
        }
        say(READY.length);
        for (;;) {
            try {
                KEPT.removeFirst();
                keep(1);
            } catch (OutOfMemoryError full) {
                sink = full;
            }
        }
    }

    private static void loadClasses() throws IOException, InterruptedException {
        byte[] file = classFile();
        Thread.sleep(1);
        for (boolean said = false;; said = true) {
            try {
                for (;;)
                    HELD.add(new Loader(file));
            } catch (OutOfMemoryError full) {
                if (!said)
                    say(READY.length);
                Thread.sleep(100);
            }
        }
    }

    /** An empty class whose constants take 16 KB of metaspace. */
    private static byte[] classFile() throws IOException {
        final int utf8 = 1, type = 7, integer = 3, fillers = 2000;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeInt(0xCAFEBABE);
        out.writeInt(50);
        out.writeShort(5 + fillers);
        String[] names = {"Generated", "java/lang/Object"};
        for (int i = 0; i < names.length; i++) {
            out.writeByte(utf8);
            out.writeUTF(names[i]);
            out.writeByte(type);
            out.writeShort(2 * i + 1);
        }
        for (int i = 0; i < fillers; i++) {
            out.writeByte(integer);
            out.writeInt(i);
        }
        for (int value : new int[] {0x21, 2, 4, 0, 0, 0, 0})
            out.writeShort(value);
        return bytes.toByteArray();
    }
}
