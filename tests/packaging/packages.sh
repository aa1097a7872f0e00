# shellcheck shell=bash
# shellcheck disable=SC2317 # check() and the scripts call the functions.
# How the scripts install packages, with stand-ins for apt and dpkg.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"
# shellcheck source=scripts/common.sh
. "$HMSX_SOURCE_DIR/scripts/common.sh"

dpkg-query() {
    if grep -qxF "${*: -1}" installed; then echo installed; fi
}

# As apt does, it installs all that is named, or nothing if one is $absent.
apt-get() {
    if [[ " $* " == *" $absent "* ]]; then
        return 100
    elif [ "$1" = install ]; then
        printf '%s\n' "$@" >>installed
    fi
}

apt_get() {
    apt-get "$@"
}

# install_without PACKAGE
install_without() {
    absent=$1
    : >installed
    install_packages build test 2>complaints
}

installs_all() {
    install_without nothing
    test -z "$(missing_packages build test)"
    test ! -s complaints
}

installs_the_others() {
    install_without mrbayes
    test "$(missing_packages build test)" = mrbayes
    grep 'apt-get install mrbayes$' complaints
}

# Each refused password may count towards locking an account.
asks_for_root_only_twice() {
    apt_get() {
        echo "$1" >>refused
        return 1
    }
    install_without nothing
    test "$(xargs <refused)" = "update install"
    grep 'Could not install autoconf' complaints
}

check "missing packages are installed" installs_all
check "a package that the release lacks keeps no other out" installs_the_others
check "a user who cannot be root is not asked for each package" asks_for_root_only_twice
finish
