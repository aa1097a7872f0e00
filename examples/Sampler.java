/*
 * A Metropolis-Hastings sampler of trees and branch lengths, under the Jukes-Cantor model. With
 * Java 11 or later:
 *
 *     java -cp PREFIX/share/java/hmsx.jar Sampler.java
 *
 * Each node has two buffers and two matrices. A proposal recomputes only what it changes, into the
 * spare of each pair. So to undo it, the sampler just goes on with the old State.
 */
import java.util.Arrays;
import java.util.Locale;
import java.util.Random;
import org.hmsx.Instance;
import org.hmsx.MatrixUpdates;
import org.hmsx.Operations;

public final class Sampler {
    private static final String BASES = "ACGT";
    /** Simulated on the tree (((0, 1), 2), (3, 4)). */
    private static final String[] SEQUENCES = {
        "GAGTGGTTCGACGTTCGGGTTGCCAGGCCGCAACTCTTGGGTCTTTGGAGCAGTCCTAAT",
        "GAGTGGTTCGTCCTGCGGGTTGCCGGCCCGCAAATCTAGGATCGTTGGAGTAGTCCCAAT",
        "AAGTAGTCGCAACTTCGGGCTGCCGGGGCGCAACTCTAGATGCCCTGGAGTAACCTTGAT",
        "GAGACGTACGAACTTCGGGCTATCAGGACGTAACTATATGTTCTCTGGGGTAGTCTTTAT",
        "GAGGTATCCCAACTTCGGGTTGTCAGGACTTTATTCTATGCCCCCTGGAGCAGTCTTTTT",
    };
    private static final int NODES = 2 * SEQUENCES.length - 1;
    private static final int ROOT = NODES - 1;
    private static final int STEPS = 20_000;
    /** The prior on each branch is exponential, and that on rooted trees is uniform. */
    private static final double PRIOR_MEAN_LENGTH = 0.1;

    /** A tree, and which buffer and matrix hold each node's values. */
    private static final class State {
        int[] parents = {5, 6, 7, 5, 8, 6, 7, 8, Instance.NONE}; // A wrong tree to start from.
        double[] lengths = {.1, .1, .1, .1, .1, .1, .1, .1, 0};
        int[] buffers = {0, 1, 2, 3, 4, 5, 6, 7, 8};
        int[] matrices = buffers.clone();
        double logLikelihood;

        State copy() {
            State copy = new State();
            copy.parents = parents.clone();
            copy.lengths = lengths.clone();
            copy.buffers = buffers.clone();
            copy.matrices = matrices.clone();
            return copy;
        }

        int childOtherThan(int parent, int other) {
            int child = 0;
            while (parents[child] != parent || child == other)
                child++;
            return child;
        }

        double treeLength() {
            return Arrays.stream(lengths).sum();
        }

        double logPosterior() {
            return logLikelihood - treeLength() / PRIOR_MEAN_LENGTH;
        }
    }

    private final Random random = new Random(1);
    private final MatrixUpdates updates = new MatrixUpdates();
    private final Operations operations = new Operations();
    private final Instance instance;
    private State current = new State();

    private Sampler(Instance instance) {
        this.instance = instance;
        // This puts node i in buffer i and matrix i, as a new State expects.
        current.logLikelihood = instance.treeLogLikelihood(0, current.parents, current.lengths);
    }

    private static int spare(int index) {
        return (index + NODES) % (2 * NODES);
    }

    /** Makes one proposal, and returns whether it was accepted. */
    private boolean step() {
        State proposed = current.copy();
        int node = random.nextInt(ROOT);
        int parent = current.parents[node];
        double logHastingsRatio = 0;
        if (random.nextBoolean()) {
            logHastingsRatio = 2 * (random.nextDouble() - 0.5);
            scaleBranch(proposed, node, Math.exp(logHastingsRatio));
        } else if (parent != ROOT) {
            swapWithUncle(proposed, node);
        } else {
            return false;
        }
        recomputeFrom(proposed, parent);

        double logRatio = proposed.logPosterior() - current.logPosterior() + logHastingsRatio;
        boolean accepted = Math.log(random.nextDouble()) < logRatio;
        if (accepted)
            current = proposed;
        return accepted;
    }

    private void scaleBranch(State state, int node, double factor) {
        state.lengths[node] *= factor;
        state.matrices[node] = spare(state.matrices[node]);
        updates.clear();
        instance.updateMatrices(updates.add(0, state.matrices[node], state.lengths[node]));
    }

    /** Both keep their branches, so no matrix changes. */
    private static void swapWithUncle(State state, int node) {
        int parent = state.parents[node];
        int grandparent = state.parents[parent];
        state.parents[state.childOtherThan(grandparent, parent)] = parent;
        state.parents[node] = grandparent;
    }

    private void recomputeFrom(State state, int lowest) {
        operations.clear();
        for (int node = lowest; node != Instance.NONE; node = state.parents[node]) {
            int left = state.childOtherThan(node, Instance.NONE);
            int right = state.childOtherThan(node, left);
            state.buffers[node] = spare(state.buffers[node]);
            operations.add(state.buffers[node], state.buffers[left], state.matrices[left],
                           state.buffers[right], state.matrices[right]);
        }
        instance.updatePartials(operations);
        state.logLikelihood = instance.rootLogLikelihood(0, state.buffers[ROOT]);
    }

    private static Instance open() {
        // Q = vectors x diag(values) x inverse. This matrix is its own inverse.
        double[] vectors = {.5, .5, .5, .5, .5, -.5, .5, -.5, .5, .5, -.5, -.5, .5, -.5, -.5, .5};
        double[] values = {0, -4.0 / 3, -4.0 / 3, -4.0 / 3};
        Instance instance = Instance.builder(SEQUENCES.length, 4, SEQUENCES[0].length()).build();
        for (int tip = 0; tip < SEQUENCES.length; tip++)
            instance.setTipStates(tip, SEQUENCES[tip].chars().map(BASES::indexOf).toArray());
        instance.setEigenSystem(0, vectors, vectors, values);
        instance.setFrequencies(0, new double[] {0.25, 0.25, 0.25, 0.25});
        instance.setCategoryWeights(0, new double[] {1});
        return instance;
    }

    public static void main(String[] arguments) {
        // The second instance is only there to show that undoing loses nothing.
        try (Instance instance = open(); Instance fromScratch = open()) {
            Sampler sampler = new Sampler(instance);
            int acceptedCount = 0;
            double lengthSum = 0;
            double largestError = 0;
            for (int step = 0; step < STEPS; step++) {
                if (sampler.step())
                    acceptedCount++;
                State state = sampler.current;
                lengthSum += state.treeLength();
                double kept = instance.rootLogLikelihood(0, state.buffers[ROOT]);
                double fresh = fromScratch.treeLogLikelihood(0, state.parents, state.lengths);
                largestError = Math.max(largestError, Math.abs(kept - fresh));
            }
            System.out.printf(Locale.ROOT, "share accepted: %.3f%n", (double)acceptedCount / STEPS);
            System.out.printf(Locale.ROOT, "mean tree length: %.3f%n", lengthSum / STEPS);
            System.out.println("largest difference from a fresh evaluation: " + largestError);
        }
    }
}
