package org.hmsx;

/**
 * The arrays that {@link Instance#treeModelGradient} fills with derivatives of the log-likelihood.
 * Name those that you want, once, and use the object for any number of calls.
 *
 * <pre>{@code
 * double[] byLength = new double[parents.length];
 * double[] byRate = new double[4 * 4];
 * instance.treeModelGradient(0, parents, lengths,
 *                            new Gradients().lengths(byLength).rateMatrix(byRate));
 * }</pre>
 */
public final class Gradients {
    double[] lengths;
    double[] rateMatrix;
    double[] frequencies;
    double[] categoryRates;
    double[] categoryWeights;

    /** Asks for no derivative yet. */
    public Gradients() {
    }

    /** Asks for those by the branch above each node; 0 at the root. */
    public Gradients lengths(double[] into) {
        lengths = into;
        return this;
    }

    /** Asks for those by the entries of each category's Q, [C][S][S]; or for their sum, [S][S]. */
    public Gradients rateMatrix(double[] into) {
        rateMatrix = into;
        return this;
    }

    /** Asks for those by each category's root frequencies, [C][S]; or for their sum, [S]. */
    public Gradients frequencies(double[] into) {
        frequencies = into;
        return this;
    }

    /** Asks for those by the C category rates. */
    public Gradients categoryRates(double[] into) {
        categoryRates = into;
        return this;
    }

    /** Asks for those by the C category weights. */
    public Gradients categoryWeights(double[] into) {
        categoryWeights = into;
        return this;
    }
}
