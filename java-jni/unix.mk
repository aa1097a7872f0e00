# The JNI libraries under the names that BEAST loads on Linux and macOS.
if HAVE_JNI
# It holds its own copy of the front. A BEAGLE on LD_LIBRARY_PATH would win over a run path to ours.
beagle_LTLIBRARIES += java-jni/beagle/libhmsbeagle-jni.la
java_jni_beagle_libhmsbeagle_jni_la_SOURCES =
java_jni_beagle_libhmsbeagle_jni_la_LIBADD = java-jni/beagle/libmethods.la libhmsx/beagle/libfront.la
java_jni_beagle_libhmsbeagle_jni_la_LDFLAGS = $(front_link_flags) -avoid-version
if LINUX
java_jni_beagle_libhmsbeagle_jni_la_LDFLAGS += \
    -Wl,--version-script=$(srcdir)/java-jni/beagle/exports.map
endif
EXTRA_java_jni_beagle_libhmsbeagle_jni_la_DEPENDENCIES = \
    libhmsx/libhmsx.la java-jni/beagle/exports.map

basta_link_flags = -no-undefined -avoid-version -Wl,-rpath,'$(ORIGIN)' \
    -Wl,java-jni/beagle/$(LIBTOOL_OBJDIR)/libhmsbeagle-jni$(LINKED_SUFFIX)
beagle_LTLIBRARIES += java-jni/beagle/libhmsbeagle-jni-basta.la java-jni/beagle/libhmsbeagle-jni-bit.la
java_jni_beagle_libhmsbeagle_jni_basta_la_SOURCES =
java_jni_beagle_libhmsbeagle_jni_basta_la_LIBADD = java-jni/beagle/libbasta.la
java_jni_beagle_libhmsbeagle_jni_basta_la_LDFLAGS = $(basta_link_flags)
EXTRA_java_jni_beagle_libhmsbeagle_jni_basta_la_DEPENDENCIES = java-jni/beagle/libhmsbeagle-jni.la
java_jni_beagle_libhmsbeagle_jni_bit_la_SOURCES =
java_jni_beagle_libhmsbeagle_jni_bit_la_LIBADD = java-jni/beagle/libbasta.la
java_jni_beagle_libhmsbeagle_jni_bit_la_LDFLAGS = $(basta_link_flags)
EXTRA_java_jni_beagle_libhmsbeagle_jni_bit_la_DEPENDENCIES = java-jni/beagle/libhmsbeagle-jni.la
endif
