/* What BEAGLE's clients expect to find beside beagle.h. */
#ifndef HMSX_BEAGLE_PLATFORM_H
#define HMSX_BEAGLE_PLATFORM_H

#ifdef _WIN32
#define BEAGLE_DLLEXPORT
#else
#define BEAGLE_DLLEXPORT __attribute__((visibility("default")))
#endif

#endif
