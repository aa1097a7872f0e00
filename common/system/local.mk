# All that differs by system. libsystem is for libraries too. libprograms forks and exits, which no
# library may.
noinst_LTLIBRARIES += common/libsystem.la common/libprograms.la
common_libsystem_la_SOURCES = common/system/system.h
common_libsystem_la_LIBADD = $(SYSTEM_LIBS)
common_libprograms_la_SOURCES = \
    common/system/child.h common/system/isolate.h common/system/programs.h common/system/search.c
common_libprograms_la_LIBADD = common/libsystem.la

if WINDOWS
common_libsystem_la_SOURCES += \
    common/system/windows/dlfcn.c common/system/windows/dlfcn.h \
    common/system/windows/missing.c common/system/windows/missing.h \
    common/system/windows/system.c common/system/windows/system_facts.h \
    common/system/windows/windows_api.h
common_libprograms_la_SOURCES += \
    common/system/windows/child.c \
    common/system/windows/command_line.c \
    common/system/windows/fnmatch.h \
    common/system/windows/iconv.c common/system/windows/iconv.h \
    common/system/windows/isolate.c \
    common/system/windows/programs.c
common_libprograms_la_LIBADD += -lshlwapi
isolating_link_flags = -Wl,--wrap=main
else
common_libsystem_la_SOURCES += common/system/posix/facts.h common/system/posix/system.c
common_libprograms_la_SOURCES += \
    common/system/posix/child.c \
    common/system/posix/isolate.c \
    common/system/posix/programs.c \
    common/system/posix/variants.h

noinst_LTLIBRARIES += common/libchannel.la
common_libchannel_la_SOURCES = common/system/posix/channel.c common/system/posix/channel.h
common_libprograms_la_LIBADD += common/libchannel.la
endif

if LINUX
common_libsystem_la_SOURCES += \
    common/system/linux/cgroup.c common/system/linux/cgroup.h \
    common/system/linux/system.c common/system/linux/system_facts.h
common_libprograms_la_SOURCES += common/system/linux/confinement.c common/system/linux/programs.c
endif

if MACOS
common_libsystem_la_SOURCES += \
    common/system/macos/missing.h common/system/macos/system.c common/system/macos/system_facts.h
common_libprograms_la_SOURCES += common/system/macos/programs.c
endif
