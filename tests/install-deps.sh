#!/bin/sh
# Installs what the named groups need and this Debian or Ubuntu machine lacks, and says so.
#
#   build    the compiler and the libraries that gpulit links
#   run      an OpenCL device, PoCL, and the compilers of shaders
#   test     what `make test` cannot do without, and NumPy and PyYAML for the examples of the manual
#   peers    what the other tests compare with or drive; they are skipped where it is missing
#   vulkan   a Vulkan device, lavapipe, with compilers and the validation layer; needs micromamba
#   bench    the peers in Python of `make bench`: NumPy, pytest, and CuPy where there is nvcc
#   clang    sanitizers and libFuzzer
#   lint     formatters and linters
#   package  what `make deb` and `make test-package` use
#
# Tools that Debian lacks go to $GPULIT_TOOLS. With GPULIT_NO_INSTALL set, nothing is installed.
set -eu

tools=${GPULIT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/gpulit-tools}
python_linters='ruff==0.12.12 mypy==1.17.1'
# lit needs psutil for its timeouts.
python_lit='lit==23.1.8 psutil'
# Debian 12's lavapipe crashes or hangs on many shaders.
conda_vulkan='mesa-lavapipe=26.2 shaderc spirv-tools vulkan-validation-layers'
# Slang's makers publish slangc in this package.
python_slang='slangtorch==1.3.22'

packages_of() {
    case $1 in
    build)
        echo gcc g++ libc6-dev libpcre2-dev libyaml-dev libjansson-dev libxxhash-dev libexpat1-dev \
            libvulkan-dev spirv-headers
        ;;
    run) echo ocl-icd-opencl-dev opencl-c-headers pocl-opencl-icd glslc spirv-tools ;;
    test) echo libcmocka-dev python3 python3-venv ;;
    peers)
        echo llvm-19-tools piglit catch2 libgtest-dev oclgrind intel-opencl-icd libze-dev \
            cmake chromium slurmctld slurmd slurm-client munge libxml2-utils python3-venv
        ;;
    bench | vulkan) echo python3-venv ;;
    clang) echo clang libclang-rt-dev ;;
    lint) echo clang clang-format clang-tidy shellcheck python3-venv libcmocka-dev libze-dev ;;
    package) echo git dpkg-dev man-db ;;
    *)
        echo "$0: error: unknown group '$1'" >&2
        exit 2
        ;;
    esac
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

is_offered() {
    LC_ALL=C apt-cache policy "$1" | grep -q 'Candidate: [0-9]'
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 "$@"
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "$0: error: there is no sudo here; as root, run: apt-get install$missing" >&2
        exit 1
    fi
}

install_packages() {
    missing=
    for package; do
        is_installed "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing with apt-get:$missing"
    apt_get update || echo "$0: warning: some package lists could not be updated" >&2
    set --
    for package in $missing; do
        if is_offered "$package"; then
            set -- "$@" "$package"
        else
            echo "$0: warning: this system's apt offers no $package; going on without it" >&2
        fi
    done
    [ $# = 0 ] || apt_get install -y --no-install-recommends "$@" >/dev/null
}

# install_python FOLDER 'PACKAGE...'
install_python() {
    [ "$(cat "$tools/$1/versions" 2>/dev/null)" != "$2" ] || return 0
    echo "Installing with pip, into $tools/$1: $2"
    python3 -m venv --clear "$tools/$1"
    # shellcheck disable=SC2086 # a list of words
    "$tools/$1/bin/pip" install --quiet --disable-pip-version-check $2
    echo "$2" >"$tools/$1/versions"
}

install_vulkan() {
    prefix=$tools/vulkan
    [ "$(cat "$prefix/versions" 2>/dev/null)" != "$conda_vulkan $python_slang" ] || return 0
    if ! command -v micromamba >/dev/null; then
        echo "$0: warning: there is no micromamba to install lavapipe; its tests will be skipped" >&2
        return 0
    fi
    echo "Installing with micromamba, into $prefix: $conda_vulkan"
    rm -rf "$prefix"
    # shellcheck disable=SC2086 # a list of words
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge $conda_vulkan
    # The layer's manifest leaves its library to the search path.
    sed -i "s|\"libVkLayer|\"$prefix/lib/libVkLayer|" "$prefix"/share/vulkan/explicit_layer.d/*.json
    install_python slang "--no-deps $python_slang"
    chmod +x "$tools"/slang/lib/*/site-packages/slangtorch/bin/slangc
    ln -s "$tools"/slang/lib/*/site-packages/slangtorch/bin/slangc "$prefix/bin/slangc"
    echo "$conda_vulkan $python_slang" >"$prefix/versions"
}

# CuPy has a package for each major release of CUDA.
python_peers() {
    cupy=$(nvcc --version 2>/dev/null | sed -n 's/.*release \([0-9]*\)\..*/ cupy-cuda\1x/p')
    echo "numpy pytest pytest-xdist$cupy"
}

wanted=
for group; do
    wanted="$wanted $(packages_of "$group")"
done
[ -z "${GPULIT_NO_INSTALL-}" ] || exit 0

if command -v apt-get >/dev/null; then
    # shellcheck disable=SC2086 # a list of words
    install_packages $wanted
else
    echo "There is no apt-get here. If the build fails, install your system's packages for:$wanted"
fi
for group; do
    case $group in
    test)
        install_python numpy numpy
        install_python yaml PyYAML
        ;;
    lint) install_python linters "$python_linters" ;;
    bench) install_python bench "$(python_peers)" ;;
    vulkan) install_vulkan ;;
    peers) install_python lit23 "$python_lit" ;;
    esac
done
