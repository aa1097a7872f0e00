# shellcheck shell=bash
# What the scripts in this folder and .ci/run share.

source_dir=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)
job_count=${HMSX_JOBS:-$(nproc)}

say() {
    printf '== %s\n' "$*"
}

complain() {
    printf '%s\n' "$@" >&2
}

# ---- Packages ----

# packages_in SECTION...
packages_in() {
    awk -v wanted=" $* " '
        { sub(/#.*/, "") }
        /^\[/ { gsub(/[][ \t]/, ""); section = $0; next }
        NF && index(wanted, " " section " ") { print $1 }
    ' "$source_dir/scripts/packages"
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$1" 2>/dev/null) =~ (^| )installed ]]
}

# Fails if this user cannot become root, or would be asked for a password with no terminal.
as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    elif command -v sudo >/dev/null && { [ -t 0 ] || sudo -n true 2>/dev/null; }; then
        sudo "$@"
    else
        return 1
    fi
}

apt_get() {
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
}

apt_install() {
    apt_get install --yes --no-install-recommends "$@"
}

# install_available PACKAGE...
# apt installs nothing if one package is absent from the release, as clients are at times.
install_available() {
    local package available=()
    for package in "$@"; do
        if apt-get --simulate install "$package" >/dev/null 2>&1; then
            available+=("$package")
        fi
    done
    # If all are there, the fault lay elsewhere, and sudo should not ask again.
    if [ ${#available[@]} -gt 0 ] && [ ${#available[@]} -lt $# ]; then
        apt_install "${available[@]}"
    fi
}

# missing_packages SECTION...
missing_packages() {
    local package
    for package in $(packages_in "$@"); do
        is_installed "$package" || echo "$package"
    done
}

# install_packages SECTION...
# Where it cannot install, it says what is needed and carries on: the same programs may be there
# under other names, as modules on a cluster are.
install_packages() {
    local wanted missing
    mapfile -t wanted < <(packages_in "$@")
    if ! command -v dpkg-query >/dev/null; then
        complain "This is not Debian or Ubuntu. If the build fails, install your system's" \
            "counterparts of: ${wanted[*]}"
        return
    fi

    mapfile -t missing < <(missing_packages "$@")
    [ ${#missing[@]} -gt 0 ] || return 0

    say "Installing ${missing[*]}"
    apt_get update || true # One unreachable source need not stop the others from serving.
    apt_install "${missing[@]}" || install_available "${missing[@]}" || true

    mapfile -t missing < <(missing_packages "$@")
    if [ ${#missing[@]} -gt 0 ]; then
        complain "Could not install ${missing[*]}; trying without." \
            "If your release has them, get them by running this as root:" \
            "    apt-get update && apt-get install ${missing[*]}"
    fi
}

# ---- Building ----

# require_plain_path PATH
require_plain_path() {
    if [[ $1 == *[[:space:]\"\'\\\$\&\#\;:\`\(\)\|\<\>\*\?]* ]]; then
        complain "Autotools cannot work in \"$1\"." \
            "Choose a path without spaces, quotes, colons or the shell's special characters."
        return 1
    fi
}

# All that decides how the tree is configured. The arguments are those of configure.
configuration_digest() {
    local package
    {
        echo "$source_dir $* ${CC-} ${CFLAGS-} ${CPPFLAGS-} ${LDFLAGS-} ${JAVA_HOME-}"
        (cd "$source_dir" && cat configure.ac Makefile.am m4/hmsx_*.m4 &&
            find . -path './build*' -prune -o -name '*.mk' -print0 | sort -z | xargs -0 cat)
        for package in $(packages_in build test); do
            if is_installed "$package"; then echo "$package"; fi
        done
    } | cksum
}

# A release comes with its configure, and so builds where Autotools are old or absent.
generate_configure() {
    [ -f "$source_dir/.tarball-version" ] || autoreconf --install "$source_dir"
}

# configure_in FOLDER CONFIGURE_ARGUMENT...
# Keeps the folder if it was configured in the same way. Otherwise it starts afresh, so that nothing
# is left of targets that a "git pull" has renamed or removed.
configure_in() {
    local folder=$1 digest
    shift
    require_plain_path "$source_dir" || return
    digest=$(configuration_digest "$@")
    if [ -f "$source_dir/configure" ] && [ -f "$folder/Makefile" ] &&
        [ "$(cat "$folder/digest" 2>/dev/null)" = "$digest" ]; then
        return
    fi

    say "Configuring in $folder"
    rm -rf "$folder" && mkdir -p "$folder" || return
    if ! (generate_configure && cd "$folder" && "$source_dir/configure" "$@") \
        >"$folder/setup.log" 2>&1; then
        tail -n 30 "$folder/setup.log" >&2
        complain "Configuring failed; the whole log is $folder/setup.log"
        return 1
    fi
    sed -n '/will be installed in/,$p' "$folder/setup.log"
    echo "$digest" >"$folder/digest"
}

# make_in FOLDER MAKE_ARGUMENT...
make_in() {
    make --directory="$1" --jobs="$job_count" --no-print-directory --silent "${@:2}"
}

# ---- Testing ----

test_build_dir=$source_dir/build/checks

# A warning from a newer compiler or library fails .ci/run, but keeps no user from testing.
warnings_option=--enable-werror=${HMSX_WERROR:-no}

configure_for_tests() {
    # One CUDA architecture keeps the build short, and newer cards can run its PTX.
    configure_in "$test_build_dir" "$warnings_option" --enable-tools \
        --prefix="$test_build_dir/prefix" CUDA_ARCHITECTURES="${CUDA_ARCHITECTURES:-80}"
}

# print_totals PASSED FAILED SKIPPED
print_totals() {
    echo "$1 passed, $2 failed, $3 skipped"
}
