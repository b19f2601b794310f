import java.util.Random;

/** The size of a driver's job, and its seeded input. Every driver takes two factors: WORK and LIVE. */
final class Load {
    final Random random = new Random(1);
    private final double work;
    private final double live;
    private final String[] vocabulary = new String[20_000];

    Load(String[] args) {
        work = Double.parseDouble(args[0]);
        live = Double.parseDouble(args[1]);
        for (int i = 0; i < vocabulary.length; i++) {
            char[] letters = new char[3 + random.nextInt(8)];
            for (int j = 0; j < letters.length; j++)
                letters[j] = (char) ('a' + random.nextInt(26));
            vocabulary[i] = new String(letters);
        }
    }

    /** How often to repeat the driver's operation. */
    int work(int usual) {
        return Math.max(1, (int) (usual * work));
    }

    /** How much data to hold. */
    int live(int usual) {
        return Math.max(1, (int) (usual * live));
    }

    /** A number below the limit. Low ones come more often, as popular words and keys do. */
    int skewed(int limit) {
        double uniform = random.nextDouble();
        return (int) (uniform * uniform * uniform * limit);
    }

    String word() {
        return vocabulary[skewed(vocabulary.length)];
    }

    String text(int words) {
        StringBuilder text = new StringBuilder(word());
        for (int i = 1; i < words; i++)
            text.append(' ').append(word());
        return text.toString();
    }
}
