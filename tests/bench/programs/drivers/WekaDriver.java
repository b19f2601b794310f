import weka.classifiers.trees.J48;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;

/** Weka holds a table of measurements, and trains one decision tree after another on a sample of it. */
public final class WekaDriver {
    private static final int FEATURES = 24;

    public static void main(String[] args) throws Exception {
        Load load = new Load(args);
        FastVector attributes = new FastVector(), labels = new FastVector();
        for (int i = 0; i < FEATURES; i++)
            attributes.addElement(new Attribute("x" + i));
        labels.addElement("no");
        labels.addElement("yes");
        attributes.addElement(new Attribute("label", labels));
        Instances table = new Instances("measurements", attributes, load.live(110_000));
        table.setClassIndex(FEATURES);
        for (int row = 0; row < load.live(110_000); row++) {
            double[] values = new double[FEATURES + 1];
            for (int i = 0; i < FEATURES; i++)
                values[i] = load.random.nextInt(50);
            values[FEATURES] = values[0] + values[1] + 10 * load.random.nextGaussian() > 50 ? 1 : 0;
            table.add(new Instance(1, values));
        }
        for (int i = 0; i < load.work(140); i++)
            new J48().buildClassifier(new Instances(table, load.random.nextInt(table.numInstances() - 1500), 1500));
    }
}
