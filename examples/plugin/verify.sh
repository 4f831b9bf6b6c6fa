#!/usr/bin/env bash
# Builds, lints and tests this plugin against the checkout's own modules. They meet in a temporary
# reactor, so no jar of UCC is read from or installed to ~/.m2. Arguments go to Maven.
set -euo pipefail
self=$(readlink -f "${BASH_SOURCE[0]}")
# shellcheck source=bin/common.sh
source "${self%/*}/../../bin/common.sh"

find_jdk
find_maven
# Inside the checkout, so that Maven finds its .mvn folder.
mkdir -p "$root/target"
reactor=$(mktemp -d "$root/target/plugin.XXXXXX")
trap 'rm -rf "$reactor"' EXIT
cat >"$reactor/pom.xml" <<'POM'
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>com.example</groupId>
  <artifactId>reactor</artifactId>
  <version>1.0</version>
  <packaging>pom</packaging>
  <modules>
    <module>../..</module>
    <module>../../examples/plugin</module>
  </modules>
</project>
POM
# The lint is part of compiling, so it would skip any classes that are already there.
rm -rf "${self%/*}/target"
cd "$reactor"
JAVA_HOME=$jdk "$mvn" -B --no-transfer-progress -Perrorprone -pl :tl-uds -am \
  -Dtest='com.example.**.*Test' -Dsurefire.failIfNoSpecifiedTests=false verify "$@"
[[ -d ${self%/*}/target/surefire-reports ]] || die "the plugin's tests did not run"
