import org.mozilla.javascript.Context;

/** Rhino interprets a script that renders records, and keeps the latest of them in a cache. */
public final class RhinoDriver {
    private static final String SCRIPT = """
            var cache = [], seed = 1, length = 0;
            function next(limit) { seed = seed * 16807 %% 2147483647; return seed %% limit; }
            for (var i = 0; i < %d; i++) {
                var lines = [];
                for (var j = 0; j < 6; j++) lines.push({item: 'item-' + next(5000), price: next(900) + 1});
                var order = JSON.parse(JSON.stringify({id: i, lines: lines}));
                order.total = order.lines.map(function (line) { return line.price; })
                                         .reduce(function (a, b) { return a + b; });
                length += order.lines.map(function (line) { return line.item.replace(/-(\\d+)/, ' #$1'); }).join().length;
                cache[i < %2$d ? i : next(%2$d)] = order;
            }
            """;

    public static void main(String[] args) {
        Load load = new Load(args);
        Context context = Context.enter();
        context.setOptimizationLevel(-1);
        context.evaluateString(context.initStandardObjects(), SCRIPT.formatted(load.work(32_000), load.live(7000)),
                "orders.js", 1, null);
    }
}
