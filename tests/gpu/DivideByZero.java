import beagle.Beagle;
import beagle.BeagleFactory;
import beagle.BeagleFlag;

/** Computes on OpenCL, and then checks the exceptions that Java raises from signals. */
public final class DivideByZero {
    private static volatile int zero = 0;
    private static volatile int[] nothing = null;

    private DivideByZero() {
    }

    public static void main(String[] arguments) {
        Beagle instance = BeagleFactory.loadBeagleInstance(2, 1, 2, 4, 1, 1, 1, 1, 0, null, 0,
                                                           BeagleFlag.FRAMEWORK_OPENCL.getMask());
        double[] matrix = new double[16];
        java.util.Arrays.fill(matrix, 0.25);
        instance.setTransitionMatrix(0, matrix, 1);
        instance.setTipStates(0, new int[] {0});
        instance.setTipStates(1, new int[] {1});
        instance.setStateFrequencies(0, new double[] {0.25, 0.25, 0.25, 0.25});
        instance.setCategoryWeights(0, new double[] {1});
        int none = Beagle.NONE;
        instance.updatePartials(new int[] {2, none, none, 0, 0, 1, 0}, 1, none);
        double[] sum = new double[1];
        instance.calculateRootLogLikelihoods(new int[] {2}, new int[] {0}, new int[] {0},
                                             new int[] {none}, 1, sum);
        System.out.println("resource " + instance.getDetails().getResourceNumber() +
                           " gives one in " + Math.round(Math.exp(-sum[0])));
        try {
            System.out.println(7 / zero);
        } catch (ArithmeticException expected) {
            System.out.println("division by zero throws");
        }
        try {
            System.out.println(nothing.length);
        } catch (NullPointerException expected) {
            System.out.println("null throws");
        }
    }
}
