# shellcheck shell=bash
# Sourced by check_platforms.

# Unpacks packages of another architecture, and their dependencies, into build/roots/ARCHITECTURE.
# Nothing is installed, so they cannot conflict with the host's packages.
unpack_root() {
    local architecture=$1 root=$PWD/build/roots/$1 link
    shift
    [[ $(cat "$root/packages" 2>/dev/null) == "$*" ]] && return
    rm -rf "$root"
    mkdir -p "$root"/apt/{lists,archives}/partial
    local apt=(apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
        -o "Dir::State=$root/apt" -o Dir::State::status=/dev/null -o "Dir::Cache=$root/apt"
        -o APT::Sandbox::User=root)
    "${apt[@]}" update
    "${apt[@]}" install --download-only --no-install-recommends -y "$@"
    find "$root/apt/archives" -name '*.deb' -exec dpkg-deb -x {} "$root" ';'
    rm -r "${root:?}/apt"
    find "$root" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
        ln -sfn "$root$(readlink "$link")" "$link"
    done
    echo "$*" >"$root/packages"
}

# Unpacks a package of the host's architecture from Debian's backports into build/roots/backports.
unpack_backport() {
    local root=$PWD/build/roots/backports release mirror
    [[ -d $root/usr/share/doc/$1 ]] && return
    release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016  # apt expands it
    mirror=$(apt-get indextargets --format '$(REPO_URI)' "Codename: $release" | sed -n 1p)
    mkdir -p "$root"/apt/lists/partial
    echo "deb $mirror $release-backports main" >"$root/apt/sources.list"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$root/apt/sources.list" -o Dir::Etc::SourceParts=-
        -o "Dir::State::Lists=$root/apt/lists" -o "Dir::Cache=$root/apt" -o APT::Sandbox::User=root)
    "${apt[@]}" update
    (cd "$root/apt" && "${apt[@]}" download "$1" && dpkg-deb -x "$1"_*.deb "$root")
    rm -r "${root:?}/apt"
}
