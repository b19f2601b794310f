import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import org.apache.poi.hssf.usermodel.HSSFFormulaEvaluator;
import org.apache.poi.hssf.usermodel.HSSFWorkbook;
import org.apache.poi.ss.usermodel.Row;
import org.apache.poi.ss.usermodel.Sheet;

/** POI writes one large spreadsheet after another, reads each back and works out its formulas. */
public final class PoiDriver {
    private static byte[] report(Load load) throws Exception {
        try (HSSFWorkbook book = new HSSFWorkbook()) {
            Sheet sheet = book.createSheet();
            for (int i = 1; i <= load.live(15_000); i++) {
                Row row = sheet.createRow(i - 1);
                row.createCell(0).setCellValue(load.text(3));
                for (int column = 1; column < 6; column++)
                    row.createCell(column).setCellValue(load.random.nextInt(1000));
                row.createCell(6).setCellFormula("SUM(B" + i + ":F" + i + ")*1.2");
            }
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            book.write(bytes);
            return bytes.toByteArray();
        }
    }

    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        for (int left = load.work(120_000); left > 0; left -= load.live(15_000)) {
            try (HSSFWorkbook book = new HSSFWorkbook(new ByteArrayInputStream(report(load)))) {
                HSSFFormulaEvaluator.evaluateAllFormulaCells(book);
            }
        }
    }
}
