# shellcheck shell=bash
# For the scripts that run a program from the tests' sources. Source it after bin/common.sh.

# Compiles the test source $2 of the module $1, with what it uses, into a temporary folder $classes.
# It adds JUnit, which the tests' rig needs, to the class path $jars.
# shellcheck disable=SC2154 # bin/common.sh sets root, jdk and mvn.
compile_test_source() {
  local sources=$root/$1/src/test/java
  [[ -d $sources ]] || die "$root is not a checkout of UCC, so it lacks the tests' sources"
  find_jdk
  find_maven
  classes=$(mktemp -d)
  trap 'rm -rf "$classes"' EXIT
  JAVA_HOME=$jdk "$mvn" -B -q -N -Dquick -Dstyle.color=never -f "$root/pom.xml" "-Dmdep.outputFile=$classes/junit" \
    org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath >"$classes/log" 2>&1 ||
    die "cannot fetch JUnit: $(<"$classes/log")"
  jars=$jars:$(<"$classes/junit")
  "$jdk/bin/javac" -cp "$jars" -sourcepath "$sources:$root/ucc-tests/src/support/java" -d "$classes" "$sources/$2"
}
