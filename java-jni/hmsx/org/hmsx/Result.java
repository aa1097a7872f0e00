package org.hmsx;

/** A log-likelihood, and its derivatives by the length of the edge where it was evaluated. */
public final class Result {
    /** The number of doubles in hmsx_result. */
    static final int WIDTH = 3;

    private final double logLikelihood;
    private final double firstDerivative;
    private final double secondDerivative;

    Result(double[] packed, int index) {
        logLikelihood = packed[index * WIDTH];
        firstDerivative = packed[index * WIDTH + 1];
        secondDerivative = packed[index * WIDTH + 2];
    }

    /** Returns the log-likelihood; minus infinity if the likelihood is truly zero. */
    public double logLikelihood() {
        return logLikelihood;
    }

    /** Returns its first derivative; 0 if that was not asked for. */
    public double firstDerivative() {
        return firstDerivative;
    }

    /** Returns its second derivative; 0 if that was not asked for. */
    public double secondDerivative() {
        return secondDerivative;
    }

    @Override
    public String toString() {
        return logLikelihood + " (derivatives " + firstDerivative + ", " + secondDerivative + ")";
    }
}
