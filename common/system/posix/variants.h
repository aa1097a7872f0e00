/* Between the tools' code that Linux and macOS share, and each one's own. */
#ifndef HMSX_SYSTEM_VARIANTS_H
#define HMSX_SYSTEM_VARIANTS_H

/* As system_nameless_file(). */
int nameless_file_on_disk(void);

/* For a forked child. It asks to be killed when the parent ends, if the system can do that. */
void end_with_parent(void);

/* Does nothing unless can_confine(). */
void confine_writes_to(const char *folder);

#endif
