# shellcheck shell=bash
# Builds hmsx for another system, with its own hidden copies of the libraries that it needs.
# shellcheck disable=SC2154 # common.sh and tools.sh set the variables.

# Each use_ function sets these: what every configure gets, what only hmsx's does, and zlib's prefix.
toolchain=()
options=()
zlib_prefix=

# use_conda_zlib PLATFORM
use_conda_zlib() {
    conda_environment "zlib-$1" --platform "$1" zlib
    zlib_prefix=$portable_dir/zlib-$1
}

# use_binutils HOST COMPILER PREFIX_OF_THE_OTHER_TOOLS
use_binutils() {
    toolchain=(--build="$(gcc -dumpmachine)" --host="$1" CC="$2" AR="$3ar" NM="$3nm" RANLIB="$3ranlib"
        STRIP="$3strip" OBJDUMP="$3objdump")
}

# use_old_glibc ARCHITECTURE CONDA_PACKAGE...
use_old_glibc() {
    local tools=$portable_dir/gcc-$1/bin/$1-conda-linux-gnu-
    conda_environment "gcc-$1" "${@:2}"
    # conda's compiler would give every file a run path into its environment.
    find "$portable_dir/gcc-$1/lib/gcc" -name specs -exec sed -i 's/%{!static:-rpath [^}]*}//' {} +
    use_binutils "$1-linux-gnu" "${tools}gcc" "$tools"
    options=(--with-opencl --disable-openmp)
}

# CUDA 12 serves older cards and drivers than 13 does.
use_linux_x86_64() {
    local tools=$portable_dir/gcc-x86_64/bin
    use_old_glibc x86_64 gcc_impl_linux-64=12 gxx_impl_linux-64=12 sysroot_linux-64=2.17 \
        cuda-nvcc-impl=12.9
    use_conda_zlib linux-64
    options+=(--with-cuda NVCC="$tools/nvcc"
        NVCCFLAGS="-ccbin $tools/x86_64-conda-linux-gnu-g++ -Wno-deprecated-gpu-targets")
}

use_linux_aarch64() {
    use_old_glibc aarch64 gcc_impl_linux-aarch64=14 sysroot_linux-aarch64=2.17
    use_conda_zlib linux-aarch64
    options+=(--without-cuda)
}

windows_jdk=$portable_dir/jdk-windows/Library/lib/jvm

use_windows_x86_64() {
    conda_environment jdk-windows --platform win-64 --no-deps openjdk=17
    use_binutils x86_64-w64-mingw32 "x86_64-w64-mingw32-gcc-posix -static-libgcc" x86_64-w64-mingw32-
    options=(JNI_CPPFLAGS="-isystem $windows_jdk/include -isystem $windows_jdk/include/win32")
    zlib_prefix=/usr/x86_64-w64-mingw32
}

# use_macos ARCHITECTURE CONDA_PLATFORM
use_macos() {
    python_environment zig ziglang==0.17.1
    use_binutils "$1-apple-darwin20" \
        "$source_dir/scripts/portable/zig-cc $portable_dir/zig $1-macos.11.0" llvm-
    toolchain+=(LD=ld64 STRIP=true DSYMUTIL=: NMEDIT=: LIPO=: OTOOL=: OTOOL64=:)
    options=()
    use_conda_zlib "$2"
}

use_macos_aarch64() { use_macos aarch64 osx-arm64; }
use_macos_x86_64() { use_macos x86_64 osx-64; }

# ---- The libraries ----

library_flags="-O2 -fPIC -fvisibility=hidden"

# build_with_autotools NAME SOURCE OPTION...
build_with_autotools() {
    mkdir "$1"
    (cd "$1" && "$2/configure" "${toolchain[@]}" CFLAGS="$library_flags" --prefix="$OLDPWD" \
        --disable-shared --disable-dependency-tracking "${@:3}")
    make_in "$1" install
}

# build_libraries SYSTEM
build_libraries() {
    local sources=$portable_dir/sources
    cp -rL --preserve=timestamps /usr/share/libtool ltdl-source
    mv ltdl-source/build-aux .
    build_with_autotools ltdl "$PWD/ltdl-source" --enable-ltdl-install
    build_with_autotools jansson "$sources/jansson/unpacked"
    build_with_autotools expat "$sources/expat/unpacked/expat" --without-xmlwf --without-examples \
        --without-tests --without-docbook
    rm lib/*.la
    cp "$zlib_prefix"/include/{zlib,zconf}.h include
    cp "$zlib_prefix/lib/libz.a" lib
    case $1 in
    linux) cp -r /usr/include/CL include ;;
    # The linker takes the first that it finds, and a DLL of this name may be another program's.
    windows) tee lib/lib{,win}pthread.a </usr/x86_64-w64-mingw32/lib/libwinpthread.a >/dev/null ;;
    macos) cp "$source_dir/scripts/portable/libiconv.tbd" lib ;;
    esac
}

# ---- hmsx ----

copy_licences() {
    local folder=$1/share/hmsx/licences name
    mkdir -p "$folder"
    cp "$source_dir/LICENSE" "$folder/hmsx.txt"
    cp /usr/share/doc/libltdl-dev/copyright "$folder/libltdl.txt"
    cp /usr/share/libtool/COPYING.LIB "$folder/libltdl-LGPL.txt"
    cp /usr/share/doc/zlib1g/copyright "$folder/zlib.txt"
    for name in expat jansson; do
        cp "$portable_dir/sources/$name/unpacked/debian/copyright" "$folder/$name.txt"
    done
    [ "$2" != windows ] || cp /usr/share/doc/mingw-w64-common/copyright "$folder/mingw-w64.txt"
}

# installation_for SYSTEM ARCHITECTURE prints where build_for leaves it.
installation_for() {
    echo "$portable_dir/$1-$2/hmsx-$version-$1-$2"
}

# build_for SYSTEM ARCHITECTURE
build_for() {
    local folder=$portable_dir/$1-$2 installation
    local libraries=$folder/libraries
    installation=$(installation_for "$@")
    install_packages build package "package-$1"
    "use_$1_$2"
    debian_source jansson .
    debian_source expat expat
    once "$libraries" build_libraries "$1"

    configure_in "$folder/build" "${toolchain[@]}" "${options[@]}" "$warnings_option" CFLAGS=-O2 \
        --prefix=/opt/hmsx --enable-tools --with-java --without-mpi \
        CPPFLAGS="-I$libraries/include -DXML_STATIC" LDFLAGS="-L$libraries/lib" \
        PKG_CONFIG_LIBDIR="$libraries/lib/pkgconfig" PKG_CONFIG_PATH=
    say "Building for $1 on $2"
    make_in "$folder/build"
    rm -rf "$folder/stage" "$installation"
    make_in "$folder/build" install-strip DESTDIR="$folder/stage" >"$folder/install.log" 2>&1 ||
        { tail "$folder/install.log" >&2 && exit 1; }
    mv "$folder/stage/opt/hmsx" "$installation"
    find "$installation" -name '*.dll.a' ! -name libhmsx.dll.a -delete # Nothing links to the others.
    cp -r "$source_dir"/{README.md,LICENSE,CITATION.cff,docs} "$installation/share/doc/hmsx"
    copy_licences "$installation" "$1"
}
