# The CPU plugin's threads. libtool passes the OpenMP flag on to whatever links this.
noinst_LTLIBRARIES += plugins/cpu/libteam.la
plugins_cpu_libteam_la_SOURCES = \
    plugins/cpu/team/team.c plugins/cpu/team/team.h \
    plugins/cpu/team/crew.c plugins/cpu/team/crew.h \
    plugins/cpu/team/backoff.c plugins/cpu/team/backoff.h \
    plugins/cpu/team/task.h plugins/cpu/team/task_mode.h plugins/cpu/team/job.h \
    plugins/cpu/team/member.c plugins/cpu/team/member.h \
    plugins/cpu/team/threads.c plugins/cpu/team/threads.h \
    plugins/cpu/team/start.h plugins/cpu/team/wait.h
if HAVE_OPENMP
plugins_cpu_libteam_la_SOURCES += plugins/cpu/team/start_openmp.c
else
plugins_cpu_libteam_la_SOURCES += plugins/cpu/team/start_plain.c
endif
plugins_cpu_libteam_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
plugins_cpu_libteam_la_LIBADD = common/libsystem.la -lm
