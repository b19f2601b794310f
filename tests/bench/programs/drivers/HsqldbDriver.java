import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;

/** HyperSQL holds a large table of accounts in memory. Popular ones are updated, and branches are summed up. */
public final class HsqldbDriver {
    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        int rows = load.live(200_000), branches = rows / 50;
        Connection database = DriverManager.getConnection("jdbc:hsqldb:mem:bank");
        database.createStatement().execute(
                "create table account(id int primary key, branch int, balance decimal(12, 2), note varchar(400))");
        database.createStatement().execute("create index by_branch on account(branch)");
        PreparedStatement open = database.prepareStatement("insert into account values(?, ?, 0, ?)");
        PreparedStatement pay = database.prepareStatement(
                "update account set balance = balance + ?, note = ? where id = ?");
        PreparedStatement sum = database.prepareStatement(
                "select upper(left(note, 2)), sum(balance) from account where branch = ? group by upper(left(note, 2))");
        for (int id = 0; id < rows; id++) {
            open.setInt(1, id);
            open.setInt(2, id % branches);
            open.setString(3, load.text(24));
            open.execute();
        }
        for (int i = 0; i < load.work(100_000); i++) {
            pay.setInt(1, load.random.nextInt(1000));
            pay.setString(2, load.text(24));
            pay.setInt(3, load.skewed(rows));
            pay.execute();
            if (i % 10 == 0) {
                sum.setInt(1, load.random.nextInt(branches));
                try (ResultSet result = sum.executeQuery()) {
                    while (result.next())
                        result.getBigDecimal(2);
                }
            }
        }
    }
}
