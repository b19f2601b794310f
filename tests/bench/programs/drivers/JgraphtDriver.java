import org.jgrapht.Graph;
import org.jgrapht.alg.shortestpath.DijkstraShortestPath;
import org.jgrapht.graph.DefaultWeightedEdge;
import org.jgrapht.graph.SimpleWeightedGraph;

/** A route planner on JGraphT: a road grid that never changes, and searches of very different lengths. */
public final class JgraphtDriver {
    private static final int WIDTH = 250;

    public static void main(String[] args) {
        Load load = new Load(args);
        int places = load.live(30_000);
        Graph<Integer, DefaultWeightedEdge> roads = new SimpleWeightedGraph<>(DefaultWeightedEdge.class);
        for (int place = 0; place < places; place++) {
            roads.addVertex(place);
            if (place % WIDTH > 0)
                roads.setEdgeWeight(roads.addEdge(place, place - 1), 1 + load.random.nextInt(9));
            if (place >= WIDTH)
                roads.setEdgeWeight(roads.addEdge(place, place - WIDTH), 1 + load.random.nextInt(9));
        }
        for (int i = 0; i < load.work(800); i++) {
            int rows = 5 + load.skewed(80);
            int from = load.random.nextInt(places - rows * WIDTH);
            DijkstraShortestPath.findPathBetween(roads, from, from + rows * WIDTH);
        }
    }
}
