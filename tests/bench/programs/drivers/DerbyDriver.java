import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;

/** A Derby database in memory holds a queue of messages. New ones are added, the oldest deleted, and some are read. */
public final class DerbyDriver {
    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        int rows = load.live(15_000);
        Connection database = DriverManager.getConnection("jdbc:derby:memory:mail;create=true");
        database.setAutoCommit(false);
        database.createStatement().execute("create table mail(id int primary key, sender int, body varchar(2000))");
        PreparedStatement add = database.prepareStatement("insert into mail values(?, ?, ?)");
        PreparedStatement delete = database.prepareStatement("delete from mail where id = ?");
        PreparedStatement read = database.prepareStatement(
                "select sender, body from mail where id between ? and ? order by body");
        for (int i = 0; i < rows + load.work(15_000); i++) {
            add.setInt(1, i);
            add.setInt(2, load.skewed(500));
            add.setString(3, load.text(100));
            add.execute();
            delete.setInt(1, i - rows);
            delete.execute();
            if (i % 20 == 0) {
                int first = i - load.skewed(rows);
                read.setInt(1, first - 100);
                read.setInt(2, first);
                try (ResultSet result = read.executeQuery()) {
                    while (result.next())
                        result.getString(2);
                }
                database.commit();
            }
        }
    }
}
