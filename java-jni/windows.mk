# The BEAGLE front under the names that clients load on Windows, where one library serves C and Java.
beagle_LTLIBRARIES += java-jni/beagle/hmsbeagle64.la
java_jni_beagle_hmsbeagle64_la_SOURCES =
java_jni_beagle_hmsbeagle64_la_LIBADD = libhmsx/beagle/libfront.la
java_jni_beagle_hmsbeagle64_la_LDFLAGS = $(front_link_flags) -module -avoid-version \
    -Wl,--version-script=$(srcdir)/java-jni/beagle/windows.map
EXTRA_java_jni_beagle_hmsbeagle64_la_DEPENDENCIES = libhmsx/libhmsx.la java-jni/beagle/windows.map

if HAVE_JNI
java_jni_beagle_hmsbeagle64_la_LIBADD += java-jni/beagle/libmethods.la

basta_link_flags = -no-undefined -module -avoid-version \
    -Wl,java-jni/beagle/$(LIBTOOL_OBJDIR)/hmsbeagle64.dll.a
beagle_LTLIBRARIES += java-jni/beagle/hmsbeagle-basta64.la java-jni/beagle/hmsbeagle-bit64.la
java_jni_beagle_hmsbeagle_basta64_la_SOURCES =
java_jni_beagle_hmsbeagle_basta64_la_LIBADD = java-jni/beagle/libbasta.la
java_jni_beagle_hmsbeagle_basta64_la_LDFLAGS = $(basta_link_flags)
EXTRA_java_jni_beagle_hmsbeagle_basta64_la_DEPENDENCIES = java-jni/beagle/hmsbeagle64.la
java_jni_beagle_hmsbeagle_bit64_la_SOURCES =
java_jni_beagle_hmsbeagle_bit64_la_LIBADD = java-jni/beagle/libbasta.la
java_jni_beagle_hmsbeagle_bit64_la_LDFLAGS = $(basta_link_flags)
EXTRA_java_jni_beagle_hmsbeagle_bit64_la_DEPENDENCIES = java-jni/beagle/hmsbeagle64.la
endif
