# shellcheck shell=sh
# Sourced by capacity-lab and mvnw. Exports JAVA_HOME, which defaults to the system's JDK, and exits with a one-line
# message unless that is a JDK of version 25 or later.

if [ -z "${JAVA_HOME-}" ]; then
  # On macOS, the javac on the PATH is a stub outside the JDK.
  JAVA_HOME=$(/usr/libexec/java_home 2>/dev/null) ||
    JAVA_HOME=$(dirname "$(dirname "$(readlink -f "$(command -v javac)" 2>/dev/null)")")
fi
if [ ! -x "$JAVA_HOME/bin/javac" ] || ! grep -Eqs '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$JAVA_HOME/release"; then
  echo "Capacity Lab needs JDK 25: install it from https://adoptium.net (or 'sudo apt install openjdk-25-jdk'," \
    "or 'brew install --cask temurin@25'), and set JAVA_HOME to it." >&2
  exit 1
fi
# JavaFX and ND4J have no build for Windows on ARM, where an x64 JDK runs under emulation.
if grep -q '^OS_NAME="Windows"' "$JAVA_HOME/release" && grep -q '^OS_ARCH="aarch64"' "$JAVA_HOME/release"; then
  echo "Capacity Lab needs an x64 JDK 25 on Windows on ARM: install one, and set JAVA_HOME to it." >&2
  exit 1
fi
export JAVA_HOME
