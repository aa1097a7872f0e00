/* The host's side of listing devices through a helper program. */
#ifndef HMSX_DRIVER_LISTING_H
#define HMSX_DRIVER_LISTING_H

#include "inventory.h"

/* Starts the helper in `folder` if a driver is installed. With no card, `problem` says why. */
void fetch_inventory(const char *folder, inventory *found);

#endif
