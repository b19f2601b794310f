import java.lang.management.ManagementFactory;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;
import javax.management.ObjectName;
import javax.tools.ToolProvider;

/** Problems that the fixtures' workload cannot provoke. The argument names a method. Exits 3 if memory runs out. */
public final class Recipes {
    private static volatile Object sink;
    private static volatile long counted;
    private static final List<Object> KEPT = new ArrayList<>();

    private static final class Finalizable {
        private final Object held;

        Finalizable(Object held) {
            this.held = held;
        }

        @Override
        @SuppressWarnings({"deprecation", "removal"})
        protected void finalize() {
            counted += held.hashCode();
        }
    }

    public static void main(String[] args) throws Exception {
        int status = 0;
        try {
            Recipes.class.getDeclaredMethod(args[0]).invoke(null);
        } catch (java.lang.reflect.InvocationTargetException failure) {
            KEPT.clear();
            failure.getCause().printStackTrace();
            status = failure.getCause() instanceof OutOfMemoryError ? 3 : 1;
        }
        Runtime.getRuntime().halt(status);
    }

    private static void garbage(int mb) {
        for (int i = 0; i < mb * 1024; i++)
            sink = new byte[1000];
    }

    private static void keep(int mb) {
        for (int i = 0; i < mb * 1024; i++)
            KEPT.add(new byte[1000]);
    }

    private static void inBackground(Runnable step) {
        Thread thread = new Thread(() -> {
            while (true)
                step.run();
        });
        thread.setDaemon(true);
        thread.start();
    }

    static void swings() {
        for (int round = 0; round < 4; round++) {
            keep(60);
            KEPT.clear();
            for (int i = 0; i < 5; i++)
                System.gc();
        }
    }

    static void timedGcs() throws InterruptedException {
        long start = System.nanoTime();
        for (int i = 1; i <= 4; i++) {
            Thread.sleep(Math.max(0, i * 1050 - (System.nanoTime() - start) / 1000000));
            System.gc();
        }
    }

    /** Only System.gc() frees these in time, as nothing else fills the heap. */
    static void directBuffers() {
        garbage(200);
        Random sizes = new Random(1);
        for (int i = 0; i < 200; i++)
            sink = ByteBuffer.allocateDirect((1 + sizes.nextInt(4)) << 20);
    }

    static void heldDirectBuffers() {
        garbage(100);
        for (int i = 0; i < 48; i++)
            KEPT.add(ByteBuffer.allocateDirect(1 << 20));
    }

    static void histograms() throws Exception {
        for (int i = 0; i < 3; i++)
            ManagementFactory.getPlatformMBeanServer().invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcClassHistogram",
                new Object[] {new String[0]}, new String[] {String[].class.getName()});
    }

    static void softCache() {
        for (int i = 0; i < 300; i++)
            KEPT.add(new SoftReference<>(new byte[400 << 10]));
    }

    /** Each array takes a region, and every other one stays. */
    static void fragments() {
        for (int i = 0; i < 50; i++)
            KEPT.add(new byte[900 << 10]);
        for (int i = 0; i < 50; i += 2)
            KEPT.set(i, null);
        sink = new byte[20 << 20];
    }

    /** Gives the JIT compiler much to do. */
    static void compiles() throws Exception {
        java.nio.file.Path source = java.nio.file.Paths.get("Compiled.java");
        java.nio.file.Files.write(source, "class Compiled { Runnable r = () -> java.util.Arrays.asList(1); }".getBytes());
        for (int i = 0; i < 12; i++)
            ToolProvider.getSystemJavaCompiler().run(null, null, null, source.toString());
    }

    /** Deflater holds its arrays in a JNI critical section. */
    static void criticalSections() {
        byte[] input = new byte[1 << 20], output = new byte[2 << 20];
        new Random(1).nextBytes(input);
        Deflater deflater = new Deflater();
        inBackground(() -> {
            deflater.reset();
            deflater.setInput(input);
            deflater.finish();
            deflater.deflate(output);
        });
        garbage(600);
    }

    private static Object chainOf(int links) {
        Object[] chain = null;
        for (int i = 0; i < links; i++)
            chain = new Object[] {chain};
        return chain;
    }

    /** Marking must follow a chain link by link, so each cycle is long. */
    static void longCycles() {
        KEPT.add(chainOf(1500000));
        garbage(600);
    }

    static void longFullGcs() {
        KEPT.add(chainOf(3000000));
        for (int i = 0; i < 3; i++)
            System.gc();
    }

    /** What only a dead finalizable object holds is traced while references are processed. */
    static void finalizers() throws InterruptedException {
        for (int round = 0; round < 3; round++) {
            sink = new Finalizable(chainOf(3000000));
            sink = null;
            System.gc();
            Thread.sleep(50);
        }
    }

    /** The compiled loop has no safepoint check. */
    static void countedLoop() throws InterruptedException {
        inBackground(() -> {
            long sum = counted;
            for (int i = 0; i < 400000000; i++)
                sum = sum * 31 + i;
            counted = sum;
        });
        Thread.sleep(1000);
        for (int i = 0; i < 8; i++) {
            System.gc();
            Thread.sleep(20);
        }
    }

    static void threadDumps() {
        for (int i = 0; i < 1000; i++)
            sink = Thread.getAllStackTraces();
    }

    static void promotionBurst() throws InterruptedException {
        for (int i = 0; i < 60; i++) {
            garbage(8);
            for (int kb = 0; kb < (i == 45 ? 30 << 10 : 64); kb++)
                KEPT.add(new byte[1000]);
            Thread.sleep(20);
        }
    }

    /** A jump counts only after the ten minutes that start-up may take. */
    static void jump() throws InterruptedException {
        for (int i = 0; i < 22; i++) {
            for (int kb = 0; kb < (i == 0 ? 4 << 10 : i == 11 ? 32 << 10 : 0); kb++)
                KEPT.add(new byte[1000]);
            System.gc();
            Thread.sleep(i < 10 ? 61000 : 1000);
        }
    }

    private static Object[] oldRandomNodes() {
        Object[][] nodes = new Object[800000][8];
        garbage(100);
        Random random = new Random(1);
        for (Object[] node : nodes) {
            for (int i = 0; i < node.length; i++)
                node[i] = nodes[random.nextInt(nodes.length)];
        }
        return nodes[0];
    }

    /** Marking pushes only what lies below its position in the heap, so the way into this graph is allocated last. */
    static void randomGraph() {
        KEPT.add(oldRandomNodes());
        keep(8);
        garbage(100);
        KEPT.set(0, new Object[] {KEPT.get(0)});
        garbage(100);
        System.gc();
    }

    static void surge() throws InterruptedException {
        for (int tenth = 0; tenth < 4200; tenth++) {
            garbage(tenth / 600 == 4 ? 16 : 1);
            Thread.sleep(100);
        }
    }
}
