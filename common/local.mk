# Utilities for any layer. They use nothing of hmsx but its public types.
noinst_HEADERS = \
    common/byte_count.h common/clock.h common/float_mode.h common/lock.h \
    common/alike.h common/magnitude.h common/matrix_step.h common/sizes.h common/try.h
