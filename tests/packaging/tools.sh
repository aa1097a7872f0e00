# shellcheck shell=bash
# shellcheck disable=SC2317 # check() calls the functions.
# Every installed tool has --help, --version and a man page, and they agree.
# shellcheck source=tests/support/tap.sh
. "$HMSX_SOURCE_DIR/tests/support/tap.sh"

manuals=$HMSX_TEST_PREFIX/share/man/man1
version=$(sed -n 's/^Version: //p' "$HMSX_TEST_PREFIX/$HMSX_TEST_LIB/pkgconfig/hmsx.pc")

# explains_itself TOOL
explains_itself() {
    "$HMSX_TEST_PREFIX/bin/$1" --help >usage
    grep "^Usage: $1 " usage
    "$HMSX_TEST_PREFIX/bin/$1" --version >release
    grep -Fw -- "$1" release | grep -Fw -- "$version"
}

# manual_has_every_option TOOL
manual_has_every_option() {
    local option
    sed 's/\\-/-/g' "$manuals/$1.1" >manual
    grep "^$1 - " manual
    "$HMSX_TEST_PREFIX/bin/$1" --help | grep -oE '^ +(-., )?--[a-z-]+' | grep -o -- '--.*' >options
    [ -s options ]
    while read -r option; do
        echo "looking for $option"
        grep -qE -- "$option([^a-z-]|\$)" manual
    done <options
}

for tool in "$HMSX_TEST_PREFIX"/bin/*; do
    tool=${tool##*/}
    check "$tool has --help and --version" explains_itself "$tool"
    check "the man page of $tool has every option" manual_has_every_option "$tool"
done
finish
