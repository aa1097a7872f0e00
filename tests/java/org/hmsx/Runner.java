package org.hmsx;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/**
 * Runs the classes in the property "tests", and writes a file for each test in ./results, which
 * holds "passed" or the failure. Given arguments, Java 8's own launcher would trip -Xcheck:jni.
 */
public final class Runner extends RunListener {
    private String outcome;

    private Runner() {
    }

    public static void main(String[] arguments) throws ClassNotFoundException {
        JUnitCore junit = new JUnitCore();
        junit.addListener(new Runner());
        for (String name : System.getProperty("tests").split(" "))
            junit.run(Class.forName("org.hmsx." + name));
    }

    @Override
    public void testStarted(Description test) throws IOException {
        record(test, "it did not finish");
        outcome = "passed";
    }

    @Override
    public void testFailure(Failure failure) throws IOException {
        outcome = failure.getTrace();
        record(failure.getDescription(), outcome);
    }

    @Override
    public void testFinished(Description test) throws IOException {
        record(test, outcome);
    }

    private void record(Description test, String text) throws IOException {
        String name = test.getClassName() + "." + test.getMethodName();
        Files.write(Paths.get("results", name), Collections.singleton(text));
    }
}
