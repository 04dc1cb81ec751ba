# shellcheck shell=bash
# Sourced by the other scripts: installs missing packages on Debian or Ubuntu.

BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config python3 ocl-icd-opencl-dev libmpfr-dev
    libsleef-dev libjansson-dev libuv1-dev zlib1g-dev)
export LLVM_VERSION=22
case "$(uname -m)" in
x86_64 | i?86 | ppc64le) BUILD_PACKAGES+=(libcpu-features-dev) ;;
esac

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]
}

install_missing() {
    if ! command -v apt-get >/dev/null; then
        echo "apt-get was not found, so nothing is installed. The required Debian packages are: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with apt-get: ${missing[*]}"
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs BUILD_PACKAGES and the packages in the arguments. Checks CMake's version, since an older
# CMake would report only that the presets are unreadable.
prepare_to_build() {
    install_missing "${BUILD_PACKAGES[@]}" "$@"
    local version
    version=$(cmake --version | sed -n '1s/.* //p')
    if ! printf '4.4\n%s\n' "$version" | sort --version-sort --check=quiet; then
        echo "CMake 4.4 and GCC 16 are needed, and this is CMake $version. See docs/running.md." >&2
        exit 1
    fi
}
