import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.servlet.http.HttpServlet;
import javax.servlet.http.HttpServletRequest;
import javax.servlet.http.HttpServletResponse;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.servlet.ServletContextHandler;
import org.eclipse.jetty.servlet.ServletHolder;
import org.eclipse.jetty.util.ajax.JSON;

/** A catalogue on Jetty, called over loopback. It answers in JSON, and caches the pages that were last asked for. */
public final class JettyDriver {
    private static final class Catalogue extends HttpServlet {
        private final Load load;
        private final Map<String, List<Object>> pages = new LinkedHashMap<>(16, 0.75f, true);

        Catalogue(Load load) {
            this.load = load;
        }

        private List<Object> page(String key) {
            List<Object> items = new ArrayList<>();
            for (int i = 0; i < 80; i++)
                items.add(Map.of("title", load.text(5), "text", load.text(20), "price", load.random.nextInt(9999)));
            return items;
        }

        @Override
        protected synchronized void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            List<Object> page = pages.computeIfAbsent(request.getParameter("page"), this::page);
            if (pages.size() > load.live(900))
                pages.remove(pages.keySet().iterator().next());
            response.setContentType("application/json");
            response.getWriter().print(JSON.toString(page));
        }
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("org.eclipse.jetty.LEVEL", "WARN");
        Server server = new Server();
        ServerConnector connector = new ServerConnector(server);
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        ServletContextHandler context = new ServletContextHandler();
        context.addServlet(new ServletHolder(new Catalogue(new Load(args))), "/");
        server.setHandler(context);
        server.start();

        Load load = new Load(args);
        String address = "http://127.0.0.1:" + connector.getLocalPort() + "/?page=";
        for (int i = 0; i < load.work(6000); i++) {
            try (InputStream page = URI.create(address + load.skewed(load.live(4000))).toURL().openStream()) {
                page.readAllBytes();
            }
        }
        System.exit(0);
    }
}
