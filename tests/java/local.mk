script_tests += tests/java/installed.sh tests/java/junit.sh
EXTRA_DIST += \
    tests/java/jdk.sh \
    tests/java/org/hmsx/ArgumentsTest.java \
    tests/java/org/hmsx/DevicesTest.java \
    tests/java/org/hmsx/GradientsTest.java \
    tests/java/org/hmsx/LifecycleTest.java \
    tests/java/org/hmsx/LikelihoodsTest.java \
    tests/java/org/hmsx/MatricesTest.java \
    tests/java/org/hmsx/Runner.java \
    tests/java/org/hmsx/ThreeTips.java \
    tests/java/org/hmsx/TreesTest.java

AM_TESTS_ENVIRONMENT += export HMSX_TEST_JDK='$(JDK)';
