import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** A shop on Tomcat, called over loopback. Each visitor has a session, and the oldest session ends as a new one begins. */
public final class TomcatDriver {
    private static final class Shop extends HttpServlet {
        private final Load load;
        private final Queue<HttpSession> sessions = new ArrayDeque<>();

        Shop(Load load) {
            this.load = load;
        }

        @Override
        protected synchronized void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            HttpSession session = request.getSession();
            if (session.isNew()) {
                List<String> offers = new ArrayList<>();
                for (int i = 0; i < 220; i++)
                    offers.add(load.text(6));
                session.setAttribute("offers", offers);
                sessions.add(session);
                if (sessions.size() > load.live(1000))
                    sessions.remove().invalidate();
            }
            StringBuilder page = new StringBuilder("<h1>" + request.getParameter("q") + "</h1>");
            for (Object offer : ((List<?>) session.getAttribute("offers")).subList(0, 60))
                page.append(String.format("<li>%s: %d</li>", offer, offer.hashCode()));
            response.setContentType("text/html");
            response.getWriter().print(page);
        }
    }

    @SuppressWarnings("deprecation") // earlier updates of Tomcat 10.1 lack the successor of addServletMappingDecoded
    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(".");
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", null);
        Tomcat.addServlet(context, "shop", new Shop(load));
        context.addServletMappingDecoded("/", "shop");
        tomcat.start();

        String address = "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/?q=";
        String cookie = null;
        for (int i = 0; i < load.work(6000); i++) {
            HttpURLConnection call = (HttpURLConnection) URI.create(address + i).toURL().openConnection();
            if (i % 3 != 0)
                call.setRequestProperty("Cookie", cookie);
            try (InputStream page = call.getInputStream()) {
                page.readAllBytes();
            }
            if (i % 3 == 0)
                cookie = call.getHeaderField("Set-Cookie").split(";")[0];
        }
        System.exit(0);
    }
}
