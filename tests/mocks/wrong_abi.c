/* A plugin built for a later library. */
#include <hmsx/plugin.h>

const hmsx_plugin hmsx_plugin_entry = {.abi = HMSX_PLUGIN_ABI + 1, .name = "future"};
