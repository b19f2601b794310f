import ij.ImageStack;
import ij.process.FloatProcessor;
import ij.process.ImageProcessor;

/** ImageJ cleans up camera frames of 1M to 3M and keeps the latest in a stack, with a thumbnail of many more. */
public final class ImagejDriver {
    public static void main(String[] args) {
        Load load = new Load(args);
        ImageStack frames = new ImageStack(640, 480), thumbnails = new ImageStack(96, 72);
        for (int i = 0; i < load.work(600); i++) {
            int width = 600 + load.random.nextInt(400), height = 3 * width / 4;
            float[] pixels = new float[width * height];
            for (int j = 0; j < pixels.length; j++)
                pixels[j] = (j * 31 + i) & 1023;
            ImageProcessor frame = new FloatProcessor(width, height, pixels).resize(640, 480).duplicate();
            frame.subtract(frame.convertToByte(true).getAutoThreshold());
            frames.addSlice(load.text(3), frame);
            thumbnails.addSlice(load.text(3), frame.resize(96, 72));
            if (frames.size() > load.live(20))
                frames.deleteSlice(1);
            if (thumbnails.size() > load.live(150))
                thumbnails.deleteSlice(1);
        }
    }
}
