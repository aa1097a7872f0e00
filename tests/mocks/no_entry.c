/* A module that is not a plugin. */
#include <hmsx/hmsx.h>

HMSX_API const int something_else = 1;
