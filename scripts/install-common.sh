# shellcheck shell=bash
# What the checks of the installed artifacts share. Source it by its real path.

# shellcheck source=bin/common.sh
source "${BASH_SOURCE[0]%/*}/../bin/common.sh"

# Makes $1 a Maven repository that has nothing of UCC. It borrows the rest from ~/.m2 through links.
make_repository() {
  local usual=~/.m2/repository folder
  mkdir -p "$1/dev"
  for folder in "$usual"/* "$usual"/dev/*; do
    if [[ -d $folder && $folder != "$usual/dev" && $folder != "$usual/dev/ucc" ]]; then
      ln -s "$folder" "$1/${folder#"$usual"/}"
    fi
  done
}

# Builds a copy of the checkout in $1/checkout, without lint or tests, and installs it into a new
# repository, $1/repository. The remaining arguments go to Maven.
install_aside() {
  make_repository "$1/repository"
  mkdir "$1/checkout"
  copy_sources "$1/checkout"
  tar -cf - -C "$root" --exclude=target LICENSE README.md bin docs examples | tar -xf - -C "$1/checkout"
  quick_maven "$1/checkout" "-Dmaven.repo.local=$1/repository" -Dmaven.test.skip "${@:2}" install
}
