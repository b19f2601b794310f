import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import javax.management.ObjectName;

/**
 * A web shop in miniature, for testing the heap model on something that it was not built on: small objects of mixed
 * sizes and lifetimes, where the fixtures' workload has uniform arrays. Its arguments are name=value pairs:
 *
 * requests   how many to serve, in thousands
 * catalog    products that live for good, in thousands (about 0.3 MB for each thousand)
 * sessions   the size of the cache of sessions, in thousands (about 1 MB for each thousand)
 * batch      orders that a nightly job holds at once, in thousands; it runs four times
 * export     the size in KB of a buffer made for every 2000th request, of which `exports` are kept
 * gcs, jcmds calls of System.gc() and of the diagnostic command GC.run
 */
public final class Shop {
    private static volatile Object sink;

    private static final class Order {
        final String product;
        final int[] amounts;

        Order(String product, int lines) {
            this.product = product;
            amounts = new int[lines];
        }
    }

    private final Map<String, Integer> settings = new HashMap<>();
    private final Random random = new Random(7);
    private final Map<Integer, String> catalog = new HashMap<>();
    private final ArrayDeque<byte[]> exports = new ArrayDeque<>();
    private final Map<Integer, List<Order>> sessions = new LinkedHashMap<>(16, 0.75f, true);

    public static void main(String[] args) throws Exception {
        Shop shop = new Shop();
        for (String pair : args)
            shop.settings.put(pair.split("=")[0], Integer.valueOf(pair.split("=")[1]));
        try {
            shop.run();
        } catch (OutOfMemoryError error) {
            Runtime.getRuntime().halt(3);
        }
    }

    private int setting(String name) {
        return settings.getOrDefault(name, 0);
    }

    private void run() throws Exception {
        int requests = setting("requests") * 1000, exportKb = setting("export"), cached = setting("sessions") * 1000;
        int batchEvery = period(requests, setting("batch") > 0 ? 4 : 0);
        int gcEvery = period(requests, setting("gcs")), jcmdEvery = period(requests, setting("jcmds"));
        for (int i = 0; i < setting("catalog") * 1000; i++)
            catalog.put(i, page(i, 12));
        for (int i = 1; i <= requests; i++) {
            serve(i, cached);
            if (exportKb > 0 && i % 2000 == 0)
                export(exportKb);
            if (i % batchEvery == 0)
                runBatch();
            if (i % gcEvery == 0)
                System.gc();
            if (i % jcmdEvery == 0)
                ManagementFactory.getPlatformMBeanServer().invoke(
                    new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcRun", null, null);
        }
    }

    private static int period(int requests, int times) {
        return times == 0 ? Integer.MAX_VALUE : requests / (times + 1) + 1;
    }

    private String page(int id, int rows) {
        StringBuilder html = new StringBuilder();
        for (int row = 0; row < rows; row++)
            html.append("<li>").append(id + row).append("</li>");
        return html.toString();
    }

    private void serve(int id, int cached) {
        sink = page(id, 2 + random.nextInt(12));
        sink = new long[random.nextInt(160)];
        if (cached == 0 || id % 3 != 0)
            return;
        List<Order> basket = sessions.computeIfAbsent(random.nextInt(3 * cached), key -> new ArrayList<>());
        if (basket.size() < 6)
            basket.add(new Order(page(id, 6), 20 + random.nextInt(160)));
        if (sessions.size() > cached)
            sessions.remove(sessions.keySet().iterator().next());
    }

    private void export(int kb) {
        exports.add(new byte[kb * 1024]);
        if (exports.size() > setting("exports"))
            exports.remove();
    }

    private void runBatch() {
        List<Order> orders = new ArrayList<>();
        for (int i = 0; i < setting("batch") * 1000; i++)
            orders.add(new Order(page(i, 2), 220));
        sink = orders;
    }
}
