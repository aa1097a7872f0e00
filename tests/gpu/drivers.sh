# shellcheck shell=bash
# Chooses the drivers that a shell test's programs see. It follows tap.sh.

mock_cuda=$HMSX_BUILD_DIR/tests/mocks/cuda/.libs
mock_opencl=$HMSX_BUILD_DIR/tests/mocks/opencl/.libs/driver.so
pocl=/etc/OpenCL/vendors/pocl.icd
unset OCL_ICD_FILENAMES HMSX_LISTING_SECONDS
export HMSX_SKIP_DRIVERS=cuda,opencl

# use_driver cuda|opencl|pocl. The first two are mocks: see tests/mocks/driver.h.
use_driver() {
    case $1 in
    cuda) export HMSX_SKIP_DRIVERS=opencl LD_LIBRARY_PATH=$mock_cuda ;;
    opencl) export HMSX_SKIP_DRIVERS=cuda OCL_ICD_VENDORS=$mock_opencl ;;
    pocl) export HMSX_SKIP_DRIVERS=cuda OCL_ICD_VENDORS=$pocl ;;
    esac
}

with_driver() {
    use_driver "$1"
    "${@:2}"
}

# check_on DRIVER NAME COMMAND...: check, with that driver; or skip, if it is absent.
check_on() {
    local name="$2 ($1)"
    if [ "$1" = cuda ] && [ ! -f "$mock_cuda/libcuda.so.1" ]; then
        skip "$name" "hmsx was built without nvcc"
    elif [ "$1" != cuda ] && [ ! -f "$mock_opencl" ]; then
        skip "$name" "hmsx was built without the OpenCL headers"
    elif [ "$1" = pocl ] && [ ! -f "$pocl" ]; then
        skip "$name" "pocl-opencl-icd is not installed"
    else
        check "$name" with_driver "$1" "${@:3}"
    fi
}
