#!/usr/bin/env bash
# Builds, lints and tests this plugin against the checkout, installed into a temporary repository or
# into the one that TEST_REPOSITORY names. ~/.m2 gets no jar of UCC. Arguments go to Maven.
set -euo pipefail
self=$(readlink -f "${BASH_SOURCE[0]}")
# shellcheck source=scripts/install-common.sh
source "${self%/*}/../../scripts/install-common.sh"

find_jdk
find_maven
repository=${TEST_REPOSITORY-}
if [[ ! $repository ]]; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  install_aside "$work" -pl ucc-tests -am
  repository=$work/repository
fi
cd "${self%/*}"
# The lint is part of compiling, so it would skip any classes that are already there.
rm -rf target
JAVA_HOME=$jdk "$mvn" -B --no-transfer-progress "-Dmaven.repo.local=$repository" -Perrorprone verify "$@"
[[ -d target/surefire-reports ]] || die "the plugin's tests did not run"
