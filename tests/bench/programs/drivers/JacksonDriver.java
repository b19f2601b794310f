import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** A store of over 1G of Jackson's JSON trees. It is loaded, and then documents are read and some are replaced. */
public final class JacksonDriver {
    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        ObjectMapper mapper = new ObjectMapper();
        JsonNode[] templates = new JsonNode[200];
        for (int i = 0; i < templates.length; i++) {
            ObjectNode document = mapper.createObjectNode().put("title", load.text(5));
            ArrayNode sections = document.putArray("sections");
            for (int j = 0; j < 8; j++)
                sections.addObject().put("heading", load.text(3)).put("rank", j);
            templates[i] = document;
        }
        JsonNode[] store = new JsonNode[load.live(60_000)];
        for (int i = 0; i < store.length + load.work(200_000); i++) {
            JsonNode document = templates[i % templates.length].deepCopy();
            for (JsonNode section : document.get("sections"))
                ((ObjectNode) section).put("image", new byte[1000 + load.random.nextInt(2000)]);
            if (i < store.length)
                store[i] = document;
            else if (i % 12 == 0)
                store[load.skewed(store.length)] = document;
            else
                mapper.writeValueAsString(store[load.skewed(store.length)].findValues("heading"));
        }
    }
}
