package org.hmsx;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runner FOLDER CLASS... writes a file for each test, which holds "passed" or the failure. */
public final class Runner extends RunListener {
    private final String folder;
    private String outcome;

    private Runner(String folder) {
        this.folder = folder;
    }

    public static void main(String[] arguments) throws ClassNotFoundException {
        JUnitCore junit = new JUnitCore();
        junit.addListener(new Runner(arguments[0]));
        for (int i = 1; i < arguments.length; i++)
            junit.run(Class.forName(arguments[i]));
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
        Files.write(Paths.get(folder, name), Collections.singleton(text));
    }
}
