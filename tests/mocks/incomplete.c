/* A plugin with none of the required functions. */
#include <hmsx/plugin.h>

const hmsx_plugin hmsx_plugin_entry = {.abi = HMSX_PLUGIN_ABI, .name = "incomplete"};
