/** For hmsx-info: loads the library at the given path, and says on its last line how that went. */
public final class JniCheck {
    private JniCheck() {
    }

    public static void main(String[] arguments) {
        String java = "Java " + System.getProperty("java.version") + " (" +
                      System.getProperty("os.arch") + ", " + System.getProperty("java.home") + ")";
        try {
            System.load(arguments[0]);
        } catch (UnsatisfiedLinkError error) {
            System.out.println(java + " says: " + error.getMessage());
            System.exit(1);
        }
        System.out.println(java);
    }
}
