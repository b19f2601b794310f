import java.io.StringReader;
import java.io.StringWriter;
import javax.xml.transform.Templates;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import net.sf.saxon.TransformerFactoryImpl;

/** A batch job: Saxon groups and sorts XML files of different sizes. Nothing lives from one file to the next. */
public final class SaxonDriver {
    private static final String STYLESHEET = """
            <xsl:stylesheet version="2.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
              <xsl:template match="/"><report>
                <xsl:for-each-group select="//sale" group-by="@customer">
                  <xsl:sort select="current-grouping-key()"/>
                  <customer name="{current-grouping-key()}" total="{sum(current-group()/amount)}">
                    <xsl:for-each select="current-group()">
                      <xsl:sort select="number(amount)"/>
                      <line><xsl:value-of select="for $w in tokenize(note, ' ') return upper-case($w)"/></line>
                    </xsl:for-each>
                  </customer>
                </xsl:for-each-group>
              </report></xsl:template>
            </xsl:stylesheet>
            """;

    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        Templates templates = new TransformerFactoryImpl().newTemplates(new StreamSource(new StringReader(STYLESHEET)));
        int left = load.work(130_000);
        for (int file = 0; left > 0; file++) {
            int sales = load.live(20_000) / (1 + (file + 2) % 4);
            StringBuilder xml = new StringBuilder("<sales>");
            for (int i = 0; i < sales; i++)
                xml.append("<sale customer='" + load.word() + "'><amount>" + load.random.nextInt(1000) + "</amount><note>"
                        + load.text(8) + "</note></sale>");
            templates.newTransformer().transform(new StreamSource(new StringReader(xml + "</sales>")),
                    new StreamResult(new StringWriter()));
            left -= sales;
        }
    }
}
