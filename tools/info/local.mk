bin_PROGRAMS += tools/hmsx-info
tools_hmsx_info_SOURCES = \
	tools/info/finding.c tools/info/finding.h \
	tools/info/java.c \
	tools/info/json.c \
	tools/info/main.c \
	tools/info/report.h \
	tools/info/self_test.c \
	tools/info/text.c
tools_hmsx_info_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) -DHAS_JNI=$(info_has_jni)
tools_hmsx_info_LDFLAGS = $(program_link_flags) $(isolating_link_flags)
tools_hmsx_info_LDADD = \
	tools/common/libtools.la libhmsx/libhmsx.la $(JANSSON_LIBS) -lm

dist_man1_MANS += tools/info/hmsx-info.1
EXTRA_DIST += tools/info/JniCheck.java

if HAVE_JNI
info_has_jni = 1
jnicheckdir = $(pkglibdir)
jnicheck_DATA = tools/info/JniCheck.class
CLEANFILES += tools/info/JniCheck.class

# For Java 8, since the java on the PATH may be older than the JDK.
tools/info/JniCheck.class: tools/info/JniCheck.java
	$(AM_V_GEN)$(MKDIR_P) tools/info && '$(JDK)/bin/javac' -source 8 -target 8 -Xlint:-options \
	    -d tools/info $(srcdir)/tools/info/JniCheck.java
else
info_has_jni = 0
endif
