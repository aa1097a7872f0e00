/* Work runs in the default floating-point mode, whatever traps or rounding the caller has set. */
#ifndef HMSX_COMMON_FLOAT_MODE_H
#define HMSX_COMMON_FLOAT_MODE_H

#include <fenv.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct float_mode {
    bool switched;
    fenv_t callers;
} float_mode;

static inline bool float_mode_known_default(void)
{
#ifdef __x86_64__
    /* The masks keep the control bits: traps, rounding, x87 precision and denormal flushing. */
    enum { SSE_MASK = 0xffc0, SSE_DEFAULT = 0x1f80, X87_MASK = 0x0f3f, X87_DEFAULT = 0x033f };
    uint16_t x87;
    __asm__ volatile("fnstcw %0" : "=m"(x87));
    return (__builtin_ia32_stmxcsr() & SSE_MASK) == SSE_DEFAULT && (x87 & X87_MASK) == X87_DEFAULT;
#else
    return false;
#endif
}

static inline void float_mode_enter(float_mode *mode)
{
    mode->switched = !float_mode_known_default();
    if (mode->switched) {
        fegetenv(&mode->callers);
        fesetenv(FE_DFL_ENV);
    }
}

static inline void float_mode_leave(const float_mode *mode)
{
    if (mode->switched)
        fesetenv(&mode->callers);
}

#endif
