#!/bin/bash
# Stands in for the Check programs where configure did not find Check.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"

skip "unit tests" "Check is missing; install the package check, then run configure again"
finish
