import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;

/** An H2 database in memory: a table is loaded, and then updated and queried. */
public final class H2Driver {
    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        int rows = load.live(50_000);
        Connection database = DriverManager.getConnection("jdbc:h2:mem:shop");
        database.createStatement().execute("create table orders(id int primary key, customer int, total int, note varchar);"
                + "create index on orders(customer)");
        PreparedStatement merge = database.prepareStatement("merge into orders values(?, ?, ?, ?)");
        PreparedStatement report = database.prepareStatement(
                "select customer, sum(total), max(note) from orders where customer between ? and ? group by customer");
        for (int i = 0; i < rows + load.work(70_000); i++) {
            int customer = load.random.nextInt(rows / 10);
            merge.setInt(1, i < rows ? i : load.skewed(rows));
            merge.setInt(2, customer);
            merge.setInt(3, load.random.nextInt(10_000));
            merge.setString(4, load.text(30));
            merge.execute();
            if (i >= rows && i % 20 == 0) {
                report.setInt(1, customer);
                report.setInt(2, customer + 10);
                try (ResultSet result = report.executeQuery()) {
                    while (result.next())
                        result.getString(3);
                }
            }
        }
    }
}
