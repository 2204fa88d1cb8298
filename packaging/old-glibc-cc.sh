#!/bin/sh
# A C compiler that links against glibc 2.28, so that a library also loads on systems older than this one.
# `.ci/setup-unity glibc` installs that, or KEEL_SYSROOT names your own.
set -eu
sysroot=${KEEL_SYSROOT:-${XDG_CACHE_HOME:-$HOME/.cache}/keel/glibc-2.28/$(uname -m)-conda-linux-gnu/sysroot}
[ -d "$sysroot" ] || { echo "there is no glibc 2.28 in $sysroot: run .ci/setup-unity glibc" >&2; exit 1; }
# --sysroot alone leaves the system's own libraries first.
exec cc --sysroot="$sysroot" -B"$sysroot/usr/lib64" -L"$sysroot/usr/lib64" -L"$sysroot/lib64" "$@"
