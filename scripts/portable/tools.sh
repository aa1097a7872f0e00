# shellcheck shell=bash
# Compilers and sources from elsewhere. All stay in build/portable, where later runs find them.
# shellcheck disable=SC2154 # common.sh sets source_dir.

portable_dir=$source_dir/build/portable
dist_dir=$source_dir/dist
version=$(sed -n 's/^AC_INIT(\[hmsx\], \[\(.*\)\])$/\1/p' "$source_dir/configure.ac")
export dist_dir version

# once FOLDER COMMAND...: runs the command in an empty folder, unless it has succeeded there before.
once() {
    local folder=$1 log=$1.log
    [ "$(cat "$folder.done" 2>/dev/null)" != "${*:2}" ] || return 0
    say "Preparing ${folder#"$portable_dir"/}"
    rm -rf "$folder" && mkdir -p "$folder"
    # As a job, it still stops at the first command that fails.
    (set -e && cd "$folder" && "${@:2}") >"$log" 2>&1 &
    if ! wait $!; then
        tail -n 30 "$log" >&2
        complain "That failed; the whole log is $log"
        exit 1
    fi
    echo "${*:2}" >"$folder.done"
}

need_micromamba() {
    command -v micromamba >/dev/null && return
    complain "This needs micromamba on the PATH, to get packages from conda-forge." \
        "It is one file; the Mamba project's manual says where to find it."
    exit 1
}

create_conda_environment() {
    local folder=$PWD
    cd .. && rmdir "$folder"
    micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@"
}

# conda_environment NAME ARGUMENT...
conda_environment() {
    need_micromamba
    once "$portable_dir/$1" create_conda_environment "${@:2}"
}

create_python_environment() {
    python3 -m venv .
    bin/pip install --quiet "$@"
}

# python_environment NAME PACKAGE...
python_environment() {
    once "$portable_dir/$1" create_python_environment "${@:2}"
}

# With lists of its own, made from the system's, so that it needs no root.
apt_for_sources() {
    local own=$portable_dir/sources/apt
    "$1" -qq -o Dir::Etc::SourceList=/dev/null -o Dir::Etc::SourceParts="$own" \
        -o Dir::State::Lists="$own/lists" -o Dir::Cache="$own/cache" \
        -o APT::Sandbox::User="$(id -un)" "${@:2}"
}

list_sources() {
    mkdir -p lists/partial cache
    # shellcheck disable=SC2016 # These are apt's fields.
    apt-get indextargets --no-release-info --format 'deb-src [signed-by=KEYS] $(REPO_URI) $(RELEASE) main' \
        'Component: main' 'Identifier: Packages' | grep -iE 'debian|ubuntu' | sort -u |
        sed "s#KEYS#$(echo /usr/share/keyrings/*-archive-keyring.gpg | tr ' ' ,)#" >sources.list
    apt_for_sources apt-get update || true # One unreachable source need not stop the others.
}

# Takes the latest version that the mirror has, with the distribution's patches.
unpack_source() {
    local each
    for each in $(apt_for_sources apt-cache showsrc --only-source "$1" | sed -n 's/^Version: //p' | sort -rV); do
        if apt_for_sources apt-get source --download-only "$1=$each"; then
            dpkg-source --extract "$1"_"${each#*:}".dsc unpacked
            autoreconf --force --install "unpacked/$2"
            return
        fi
    done
    return 1
}

# debian_source NAME FOLDER_OF_CONFIGURE_AC: into sources/NAME/unpacked.
debian_source() {
    once "$portable_dir/sources/apt" list_sources
    once "$portable_dir/sources/$1" unpack_source "$@"
}
