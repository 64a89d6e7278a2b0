# Installers for the CI steps. Programs from conda-forge go under .tools.
TOOLS=${INAROW_TOOLS:-$PWD/.tools}
export PATH="$PWD/.venv/bin:$PATH"

# need_debian PROGRAM [PACKAGE...]: installs the packages unless PROGRAM is on PATH.
need_debian() {
  command -v "$1" >/dev/null && return
  local packages=("${@:2}") as_root=()
  [[ $EUID == 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get -o DPkg::Lock::Timeout=300 update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get -o DPkg::Lock::Timeout=300 install -y -qq --no-install-recommends "${packages[@]:-$1}" >/dev/null
}

# need_conda PROGRAM [PACKAGE]: puts PROGRAM on PATH, from conda-forge unless it is there already.
need_conda() {
  command -v "$1" >/dev/null && return
  local prefix="$TOOLS/$1"
  if [[ ! -x $prefix/bin/$1 ]]; then
    command -v micromamba >/dev/null || { echo "Install $1, or micromamba to fetch it." >&2; return 1; }
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "${2:-$1}"
  fi
  export PATH="$PATH:$prefix/bin"
}
