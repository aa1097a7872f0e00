EXTRA_DIST += java-jni/beagle/exports.map

if HAVE_JNI
jni_cppflags = $(AM_CPPFLAGS) -I$(srcdir) $(JNI_CPPFLAGS)

noinst_LTLIBRARIES += java-jni/common/libarrays.la
java_jni_common_libarrays_la_SOURCES = java-jni/common/arrays.c java-jni/common/arrays.h
java_jni_common_libarrays_la_CPPFLAGS = $(jni_cppflags)

# It holds its own copy of the front. A BEAGLE on LD_LIBRARY_PATH would win over a run path to ours.
beagle_LTLIBRARIES += java-jni/beagle/libhmsbeagle-jni.la
java_jni_beagle_libhmsbeagle_jni_la_SOURCES = \
    java-jni/beagle/getters.c \
    java-jni/beagle/instances.c \
    java-jni/beagle/likelihoods.c \
    java-jni/beagle/method.h \
    java-jni/beagle/objects.c \
    java-jni/beagle/objects.h \
    java-jni/beagle/setters.c \
    java-jni/beagle/updates.c
java_jni_beagle_libhmsbeagle_jni_la_CPPFLAGS = $(jni_cppflags)
java_jni_beagle_libhmsbeagle_jni_la_LIBADD = java-jni/common/libarrays.la libhmsx/beagle/libfront.la
java_jni_beagle_libhmsbeagle_jni_la_LDFLAGS = $(front_link_flags) -module -avoid-version \
    -Wl,--version-script=$(srcdir)/java-jni/beagle/exports.map
EXTRA_java_jni_beagle_libhmsbeagle_jni_la_DEPENDENCIES = \
    libhmsx/libhmsx.la java-jni/beagle/exports.map
endif
