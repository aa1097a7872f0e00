/* A plugin that calls a function which no library has, as when its driver is too old. */
#include <hmsx/plugin.h>

HMSX_API void missing_driver_function(void);

static void destroy(hmsx_state *state)
{
    (void)state;
    missing_driver_function();
}

const hmsx_plugin hmsx_plugin_entry = {
    .abi = HMSX_PLUGIN_ABI, .name = "unresolved", .destroy = destroy};
