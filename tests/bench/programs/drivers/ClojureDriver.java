import clojure.java.api.Clojure;
import clojure.lang.IFn;
import java.util.function.Supplier;

/** Clojure folds a stream of payments into a persistent map of accounts, each with its latest entries. */
public final class ClojureDriver {
    private static final String PROGRAM = """
            (fn [^java.util.function.Supplier source payments accounts]
              (->> (range payments)
                   (map (fn [n] {:id n :account (mod (* n 7919) accounts) :note (.get source) :cents (mod n 977)}))
                   (reduce (fn [book payment]
                             (let [words (frequencies (.split ^String (:note payment) " "))
                                   entry (assoc payment :tags (vec (take 2 (sort (keys words)))))]
                               (update book (:account payment) #(vec (take 3 (cons entry %))))))
                           {})
                   count))
            """;

    public static void main(String[] args) {
        Load load = new Load(args);
        Supplier<String> notes = () -> load.text(6);
        IFn program = (IFn) Clojure.var("clojure.core", "load-string").invoke(PROGRAM);
        program.invoke(notes, load.work(350_000), load.live(14_000));
    }
}
