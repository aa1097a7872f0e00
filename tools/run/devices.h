/* Refuses a --device before the client starts, since BEAST 2 would go on in Java without a word. */
#ifndef HMSX_RUN_DEVICES_H
#define HMSX_RUN_DEVICES_H

/* Fails, with the reasons, unless some device of the list can be used. */
void check_devices(const char *front, const char *list);

#endif
