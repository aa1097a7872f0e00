/* hmsx-run: starts a client of BEAGLE on hmsx. */
#include "common/system/child.h"
#include "compare/compare.h"
#include "environment.h"
#include "watching.h"

int main(int argc, char **argv)
{
    const struct options options = parse_options(argc, argv);
    check_request(&options);
    if (options.compare_seconds > 0)
        compare(&options);
    if (needs_a_parent(&options))
        run_watched(&options);
    prepare_environment(&options);
    become(options.command);
}
