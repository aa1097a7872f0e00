unit_tests += tests/basta/basta
tests_basta_basta_SOURCES = \
	tests/basta/basta.c tools/precision/basta/genealogy.c tools/precision/basta/session.c
tests_basta_basta_LDADD = libhmsx/beagle/libfront.la $(test_libs)

script_tests += tests/basta/jni.sh
EXTRA_DIST += tests/basta/java/TwoLineages.java tests/basta/java/beagle/basta/BastaJNIWrapper.java
