# shellcheck shell=bash
# What gpu-check and gpu-pack share. Source it by its real path.

# shellcheck source=bin/common.sh
source "${BASH_SOURCE[0]%/*}/common.sh"

# Builds in the empty folder $1, and leaves in $1/tests the jars that the GPU tests need beside the
# library's: the tests, the kit, the tools and JUnit's console.
build_tests() {
  local plugin=org.apache.maven.plugins:maven-dependency-plugin:3.11.0 module=$1/ucc-tests platform
  find_maven
  say "building the GPU tests"
  copy_sources "$1"
  cp -R "$root/ucc-tests/src/test" "$module/src/"
  quick_maven "$1" -DskipTests -pl ucc-tests -am package "$plugin:copy-dependencies"
  platform=("$module"/target/dependency/junit-platform-commons-*.jar)
  platform[0]=${platform[0]##*-}
  quick_maven "$1" -N "$plugin:copy" "-DoutputDirectory=$1/tests" \
    "-Dartifact=org.junit.platform:junit-platform-console-standalone:${platform[0]%.jar}"
  cp "$module"/target/ucc-tests-*.jar "$module"/target/dependency/{ucc-tools,picocli}-*.jar "$1/tests/"
  "$jdk/bin/jar" --create --file "$1/tests/gpu-tests.jar" -C "$module/target/test-classes" .
}
