import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealVector;
import org.apache.commons.math3.stat.descriptive.rank.Percentile;
import org.apache.commons.math3.transform.DftNormalization;
import org.apache.commons.math3.transform.FastFourierTransformer;
import org.apache.commons.math3.transform.TransformType;

/** Commons Math filters signals of 256K to 2M, and the latest are kept. Most are humongous objects to G1. */
public final class MathDriver {
    public static void main(String[] args) {
        Load load = new Load(args);
        RealVector[] kept = new RealVector[load.live(36)];
        FastFourierTransformer fourier = new FastFourierTransformer(DftNormalization.STANDARD);
        for (int i = 0; i < load.work(420); i++) {
            double[] samples = new double[32_000 + load.random.nextInt(224_000)];
            for (int j = 0; j < samples.length; j++)
                samples[j] = (j * 7919L + i) % 1009;
            RealVector signal = new ArrayRealVector(samples, false);
            RealVector scaled = signal.mapSubtract(new Percentile(50).evaluate(samples, 0, 4096)).unitVector();
            for (int start = 0; start < 16_384; start += 4096)
                fourier.transform(scaled.getSubVector(start, 4096).toArray(), TransformType.FORWARD);
            kept[i % kept.length] = scaled.ebeMultiply(signal);
        }
    }
}
