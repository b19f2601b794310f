import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** jsoup parses the pages that a crawler fetches, and keeps them in a cache in which each replaces another. */
public final class JsoupDriver {
    private static String page(Load load) {
        StringBuilder html = new StringBuilder("<title>" + load.text(5) + "</title>");
        for (int left = 10 + load.skewed(300); left > 0; left--) {
            html.append("<div class=").append(load.word()).append("><h2>").append(load.text(4)).append("</h2><p>")
                    .append(load.text(30)).append("<a href=/").append(load.word()).append('>').append(load.text(2))
                    .append("</a></div>");
        }
        return html.toString();
    }

    public static void main(String[] args) {
        Load load = new Load(args);
        Document[] cache = new Document[load.live(350)];
        for (int i = 0; i < cache.length + load.work(2500); i++) {
            Document document = Jsoup.parse(page(load));
            document.select("div > p a[href]").eachText();
            if (i < cache.length || load.random.nextInt(4) == 0)
                cache[i < cache.length ? i : load.random.nextInt(cache.length)] = document;
            else
                document.body().text();
        }
    }
}
