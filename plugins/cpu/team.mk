# The CPU plugin's threads. libtool passes the OpenMP flag on to whatever links this.
noinst_LTLIBRARIES += plugins/cpu/libteam.la
plugins_cpu_libteam_la_SOURCES = \
    plugins/cpu/team.c plugins/cpu/team.h \
    plugins/cpu/team_backoff.c plugins/cpu/team_backoff.h \
    plugins/cpu/team_float.h plugins/cpu/team_job.h \
    plugins/cpu/team_member.c plugins/cpu/team_member.h \
    plugins/cpu/team_threads.c plugins/cpu/team_threads.h \
    plugins/cpu/team_wait.h
plugins_cpu_libteam_la_CFLAGS = $(AM_CFLAGS) $(OPENMP_CFLAGS)
plugins_cpu_libteam_la_LIBADD = -lm
