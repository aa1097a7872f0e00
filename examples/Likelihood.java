/*
 * The log-likelihood of three sequences under the Jukes-Cantor model. With Java 11 or later:
 *
 *     java -cp PREFIX/share/java/hmsx.jar Likelihood.java
 */
import java.util.Locale;
import org.hmsx.Instance;

public final class Likelihood {
    public static void main(String[] arguments) {
        String bases = "ACGT";
        String[] sequences = {"ACGTAC", "ACGTTC", "ACGA-T"};

        // The tree ((0:0.1, 1:0.2):0.05, 2:0.3), whose inner nodes are 3 and 4.
        int[] parents = {3, 3, 4, 4, Instance.NONE};
        double[] lengths = {0.1, 0.2, 0.3, 0.05, 0};

        // Q = vectors x diag(values) x inverse. This matrix is its own inverse.
        double[] vectors = {.5, .5, .5, .5, .5, -.5, .5, -.5, .5, .5, -.5, -.5, .5, -.5, -.5, .5};
        double[] values = {0, -4.0 / 3, -4.0 / 3, -4.0 / 3};

        try (Instance instance = Instance.builder(3, 4, 6).build()) {
            // A gap gives -1, which is Instance.MISSING.
            for (int tip = 0; tip < 3; tip++)
                instance.setTipStates(tip, sequences[tip].chars().map(bases::indexOf).toArray());
            instance.setEigenSystem(0, vectors, vectors, values);
            instance.setFrequencies(0, new double[] {0.25, 0.25, 0.25, 0.25});
            instance.setCategoryWeights(0, new double[] {1});
            double logLikelihood = instance.treeLogLikelihood(0, parents, lengths);
            System.out.printf(Locale.ROOT, "log-likelihood: %.10f%n", logLikelihood);
        }
    }
}
