# hmsx.jar, and the JNI library under it.

java_sources = \
    java-jni/hmsx/org/hmsx/Batch.java \
    java-jni/hmsx/org/hmsx/Cleanup.java \
    java-jni/hmsx/org/hmsx/Component.java \
    java-jni/hmsx/org/hmsx/CrossProductEdges.java \
    java-jni/hmsx/org/hmsx/DerivativeEdges.java \
    java-jni/hmsx/org/hmsx/Details.java \
    java-jni/hmsx/org/hmsx/Device.java \
    java-jni/hmsx/org/hmsx/Gradients.java \
    java-jni/hmsx/org/hmsx/Handle.java \
    java-jni/hmsx/org/hmsx/Hmsx.java \
    java-jni/hmsx/org/hmsx/HmsxException.java \
    java-jni/hmsx/org/hmsx/Instance.java \
    java-jni/hmsx/org/hmsx/InstanceBuilder.java \
    java-jni/hmsx/org/hmsx/MatrixUpdates.java \
    java-jni/hmsx/org/hmsx/Native.java \
    java-jni/hmsx/org/hmsx/NativeLibrary.java \
    java-jni/hmsx/org/hmsx/Operations.java \
    java-jni/hmsx/org/hmsx/Order.java \
    java-jni/hmsx/org/hmsx/Plugin.java \
    java-jni/hmsx/org/hmsx/Precision.java \
    java-jni/hmsx/org/hmsx/PreorderOperations.java \
    java-jni/hmsx/org/hmsx/Result.java \
    java-jni/hmsx/org/hmsx/package-info.java

# The release since which the methods of Native.java have only been added to. Its jar, and every
# later one, works with this JNI library, and asks the library for this number.
jni_version = 0.1.0

# The jars are made from this folder. javac also writes the JNI header there.
java_work = java-jni/hmsx/work
jars = java-jni/hmsx/hmsx.jar java-jni/hmsx/hmsx-javadoc.jar java-jni/hmsx/hmsx-sources.jar

EXTRA_DIST += $(java_sources) java-jni/hmsx/exports.map
CLEANFILES += $(jars)

if HAVE_JNI
jar_DATA = $(jars) java-jni/hmsx/hmsx.pom

jni_LTLIBRARIES = java-jni/hmsx/libhmsx-jni.la
java_jni_hmsx_libhmsx_jni_la_SOURCES = \
    java-jni/hmsx/descriptions.c \
    java-jni/hmsx/instances.c \
    java-jni/hmsx/method.c \
    java-jni/hmsx/method.h \
    java-jni/hmsx/queries.c \
    java-jni/hmsx/setters.c \
    java-jni/hmsx/trees.c \
    java-jni/hmsx/updates.c
java_jni_hmsx_libhmsx_jni_la_CPPFLAGS = $(jni_cppflags) -isystem $(java_work)/include \
    -DGLUE_VERSION='"$(jni_version)"'
java_jni_hmsx_libhmsx_jni_la_LIBADD = java-jni/common/libarrays.la
java_jni_hmsx_libhmsx_jni_la_LDFLAGS = $(front_link_flags) -module -avoid-version \
    -shrext $(LOADED_SUFFIX)
if !MACOS
java_jni_hmsx_libhmsx_jni_la_LDFLAGS += -Wl,--version-script=$(srcdir)/java-jni/hmsx/exports.map
endif
EXTRA_java_jni_hmsx_libhmsx_jni_la_DEPENDENCIES = libhmsx/libhmsx.la java-jni/hmsx/exports.map
$(java_jni_hmsx_libhmsx_jni_la_OBJECTS): $(java_work)/compiled
endif

# The JDK's tools end before its optimising compiler pays off.
jdk_tool_flags = -J-XX:TieredStopAtLevel=1
jar_tool = '$(JDK)/bin/jar' $(jdk_tool_flags)
java_source_paths = $(java_sources:java-jni/%=$(srcdir)/java-jni/%)

$(java_work)/compiled: $(java_sources)
	$(AM_V_GEN)rm -rf $(java_work)/classes && $(MKDIR_P) $(java_work)/classes && \
	    '$(JDK)/bin/javac' $(jdk_tool_flags) $(JAVA_RELEASE_FLAGS) $(JAVA_WARNING_FLAGS) -g \
	        -parameters -encoding UTF-8 -classpath $(java_work)/classes -d $(java_work)/classes \
	        -h $(java_work)/include $(java_source_paths) && \
	    touch $@

# build.properties tells NativeLibrary.java where to look.
java-jni/hmsx/hmsx.jar: $(java_work)/compiled Makefile
	$(AM_V_GEN)printf '%s\n' 'version=$(jni_version)' 'relativeFolder=$(JARDIR_TO_JNIDIR)' \
	        'installedFolder=$(jnidir)' >$(java_work)/classes/org/hmsx/build.properties && \
	    printf '%s\n' 'Automatic-Module-Name: org.hmsx' 'Implementation-Title: hmsx' \
	        'Implementation-Version: $(PACKAGE_VERSION)' >$(java_work)/manifest && \
	    $(jar_tool) cfm $@ $(java_work)/manifest -C $(java_work)/classes org

java-jni/hmsx/hmsx-sources.jar: $(java_sources)
	$(AM_V_GEN)$(jar_tool) cf $@ -C $(srcdir)/java-jni/hmsx org

java-jni/hmsx/hmsx-javadoc.jar: $(java_sources)
	$(AM_V_GEN)rm -rf $(java_work)/javadoc && $(MKDIR_P) $(java_work)/javadoc && \
	    '$(JDK)/bin/javadoc' $(jdk_tool_flags) -quiet -notimestamp -encoding UTF-8 \
	        -Xdoclint:all,-missing -windowtitle 'hmsx $(PACKAGE_VERSION)' \
	        -classpath $(java_work)/javadoc -d $(java_work)/javadoc $(java_source_paths) && \
	    $(jar_tool) cf $@ -C $(java_work)/javadoc .

.PHONY: clean-java
clean-local: clean-java
clean-java:
	rm -rf $(java_work)
