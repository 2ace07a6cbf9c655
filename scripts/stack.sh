# Sourced by the other scripts: where things are, and which stack is used.
# shellcheck shell=bash disable=SC2034

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
deps=${KVERDICT_DEPS:-$root/.deps}
conda=$(command -v micromamba || command -v mamba || command -v conda || true)
stack=${KVERDICT_STACK:-$([ -n "$conda" ] && echo conda || echo apt)}

fail() {
  echo "kverdict: $*" >&2
  exit 2
}

case $stack in
  conda | apt) ;;
  *) fail "KVERDICT_STACK is '$stack'; it must be conda or apt" ;;
esac

# Steps of CI run side by side, and may want the same thing installed. For a subshell.
take_install_lock() {
  mkdir -p "$deps"
  exec 9>"$deps/$1.lock"
  flock 9
}

# conda_environment NAME FILE: makes $deps/NAME from FILE, unless it was made from that very text.
conda_environment() (
  local prefix=$deps/$1 file=$2
  take_install_lock "$1"
  cmp -s "$file" "$prefix/.made-from" && return
  [ -n "$conda" ] || fail "$file needs micromamba, mamba or conda on the PATH"
  echo "kverdict: creating $prefix from ${file#"$root"/} with $conda" >&2
  rm -rf "$prefix"
  "$conda" env create --quiet --yes --prefix "$prefix" --file "$file" >&2
  cp "$file" "$prefix/.made-from"
)

# apt_packages NAME...: installs those that are missing.
apt_packages() (
  command -v apt-get >/dev/null || fail "this system has no apt; install micromamba, or else: $*"
  local package missing=() sudo=()
  for package in "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
      missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  take_install_lock apt
  echo "kverdict: installing with apt: ${missing[*]}" >&2
  [ "$(id -u)" = 0 ] || sudo=(sudo)
  "${sudo[@]}" apt-get update -q >&2
  "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -q -y --no-install-recommends "${missing[@]}" >&2
)
