# shellcheck shell=sh
# Sourced before Java starts, with java_home set. GPU compilers install signal handlers, which would displace the ones
# that Java needs; libjsig keeps Java's first. The worker and a cluster's tasks inherit both variables. The library is
# named without its directory, since LD_PRELOAD cannot hold a path with a space.
if [ -f "${java_home:?}/lib/libjsig.so" ]; then
  export LD_LIBRARY_PATH="${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$java_home/lib"
  export LD_PRELOAD="libjsig.so${LD_PRELOAD:+:$LD_PRELOAD}"
fi
