/* Landlock. Its numbers are written out, so that a build on an old system has it on a new one. */
#include "common/system/posix/variants.h"
#include "common/system/programs.h"

#include <fcntl.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { CREATE_RULESET = 444, ADD_RULE = 445, RESTRICT_SELF = 446 };
enum { ASK_VERSION = 1, RULE_PATH_BENEATH = 1, SET_NO_NEW_PRIVILEGES = 38 };

enum {
    WRITE_FILE = 1 << 1,
    REMOVE_DIR = 1 << 4,
    REMOVE_FILE = 1 << 5,
    MAKE_DIR = 1 << 7,
    MAKE_REG = 1 << 8,
    MAKE_SYM = 1 << 12,
    REFER = 1 << 13,
    TRUNCATE = 1 << 14
};

struct __attribute__((packed)) path_rule {
    uint64_t rights;
    int32_t parent_fd;
};

static uint64_t writing_rights(long version)
{
    return WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_REG | MAKE_SYM |
           (version >= 2 ? REFER : 0) | (version >= 3 ? TRUNCATE : 0);
}

static void allow(int rules, const char *folder, uint64_t rights)
{
    const struct path_rule rule = {rights, open(folder, O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0)
        return;
    syscall(ADD_RULE, rules, RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

static long landlock_version(void)
{
    return syscall(CREATE_RULESET, NULL, 0, ASK_VERSION);
}

bool can_confine(void)
{
    return landlock_version() > 0;
}

void confine_writes_to(const char *folder)
{
    const long version = landlock_version();
    const uint64_t handled = writing_rights(version);
    const int rules = (int)syscall(CREATE_RULESET, &handled, sizeof handled, 0);
    if (rules < 0)
        return;
    allow(rules, folder, handled);
    allow(rules, "/dev", handled);
    allow(rules, "/proc", handled);

    /* BEAST 2 keeps its packages here. Java does not take the home folder from HOME. */
    const struct passwd *user = getpwuid(getuid());
    if (user) {
        char packages[PATH_MAX];
        snprintf(packages, sizeof packages, "%s/.beast", user->pw_dir);
        allow(rules, packages, handled);
    }
    prctl(SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0);
    syscall(RESTRICT_SELF, rules, 0);
    close(rules);
}
