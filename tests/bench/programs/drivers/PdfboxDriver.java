import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDType1Font;
import org.apache.pdfbox.text.PDFTextStripper;

/** PDFBox writes statements, reads each back and extracts its text. The latest documents stay open. */
public final class PdfboxDriver {
    private static byte[] statement(Load load) throws Exception {
        try (PDDocument document = new PDDocument()) {
            for (int pages = 1 + load.skewed(12); pages > 0; pages--) {
                PDPage page = new PDPage();
                document.addPage(page);
                try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                    content.beginText();
                    content.setFont(PDType1Font.HELVETICA, 10);
                    content.newLineAtOffset(40, 740);
                    for (int line = 0; line < 12; line++) {
                        content.showText(load.text(8));
                        content.newLineAtOffset(0, -14);
                    }
                    content.endText();
                }
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            document.save(bytes);
            return bytes.toByteArray();
        }
    }

    public static void main(String[] args) throws Exception {
        System.setProperty("org.apache.commons.logging.Log", "org.apache.commons.logging.impl.NoOpLog");
        System.setProperty("pdfbox.fontcache", System.getProperty("java.io.tmpdir"));
        Load load = new Load(args);
        Queue<PDDocument> open = new ArrayDeque<>();
        for (int i = 0; i < load.work(700); i++) {
            PDDocument document = PDDocument.load(statement(load));
            new PDFTextStripper().getText(document);
            open.add(document);
            if (open.size() > load.live(25))
                open.remove().close();
        }
    }
}
