import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StoredField;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Term;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;

/** A Lucene index in memory. Documents are added and replaced in batches, with searches between them. */
public final class LuceneDriver {
    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        StandardAnalyzer analyzer = new StandardAnalyzer();
        IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(),
                new IndexWriterConfig(analyzer).setMergeScheduler(new SerialMergeScheduler()));
        QueryParser parser = new QueryParser("body", analyzer);
        byte[] thumbnail = new byte[2000];
        int added = 0;
        for (int batch = 0; batch < load.work(11); batch++) {
            for (int i = 0; i < 1000; i++) {
                String id = Integer.toString(added++ % load.live(6000));
                Document document = new Document();
                document.add(new StringField("id", id, Field.Store.YES));
                document.add(new TextField("body", load.text(40), Field.Store.YES));
                load.random.nextBytes(thumbnail);
                document.add(new StoredField("thumbnail", thumbnail));
                writer.updateDocument(new Term("id", id), document);
            }
            try (DirectoryReader reader = DirectoryReader.open(writer)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                for (int i = 0; i < 250; i++)
                    for (ScoreDoc hit : searcher.search(parser.parse(load.text(3) + "*"), 3).scoreDocs)
                        searcher.doc(hit.doc);
            }
        }
    }
}
