EXTRA_DIST += java-jni/beagle/exports.map java-jni/beagle/windows.map

if HAVE_JNI
jni_cppflags = $(AM_CPPFLAGS) -I$(srcdir) $(JNI_CPPFLAGS)

noinst_LTLIBRARIES += java-jni/common/libarrays.la
java_jni_common_libarrays_la_SOURCES = java-jni/common/arrays.c java-jni/common/arrays.h
java_jni_common_libarrays_la_CPPFLAGS = $(jni_cppflags)

noinst_LTLIBRARIES += java-jni/beagle/libmethods.la
java_jni_beagle_libmethods_la_SOURCES = \
    java-jni/beagle/basta.c \
    java-jni/beagle/basta.h \
    java-jni/beagle/getters.c \
    java-jni/beagle/instances.c \
    java-jni/beagle/likelihoods.c \
    java-jni/beagle/method.h \
    java-jni/beagle/objects.c \
    java-jni/beagle/objects.h \
    java-jni/beagle/setters.c \
    java-jni/beagle/updates.c
java_jni_beagle_libmethods_la_CPPFLAGS = $(jni_cppflags)
java_jni_beagle_libmethods_la_LIBADD = java-jni/common/libarrays.la

# For BASTA, BEAST X 10.5 loads a library with "basta" in its name, and later releases one with "bit".
noinst_LTLIBRARIES += java-jni/beagle/libbasta.la
java_jni_beagle_libbasta_la_SOURCES = java-jni/beagle/basta_library.c
java_jni_beagle_libbasta_la_CPPFLAGS = $(jni_cppflags)
endif

if WINDOWS
include java-jni/windows.mk
else
include java-jni/unix.mk
endif
