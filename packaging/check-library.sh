#!/bin/bash
# Fails, and says why, unless a library will load on players' machines.
#
#     packaging/check-library.sh linux|windows|android LIBRARY
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 linux|windows|android LIBRARY" >&2; exit 2; }
library=$2
export LC_ALL=C

refuse() {
    echo "$library $*" >&2
    exit 1
}

check_linux() {
    local oldest=GLIBC_2.28 needed
    needed=$(readelf -W --version-info "$library" | grep -oE 'GLIBC_[A-Z0-9_.]+' | cat - <(echo $oldest) | sort -V | tail -n 1)
    [ "$needed" = $oldest ] || refuse "needs $needed, which is newer than $oldest: stage it with CC=packaging/old-glibc-cc.sh"
}

check_windows() {
    local imports runtime
    imports=$(objdump -p "$library" | sed -n 's/.*DLL Name: //p')
    # Windows itself has msvcrt.dll and the Universal CRT.
    if runtime=$(grep -iE '^(vcruntime|msvc[pr][0-9]|concrt|libgcc|libwinpthread)' <<<"$imports"); then
        refuse "needs ${runtime//$'\n'/ and }, which Windows does not come with: build it with the flags of .cargo/config.toml"
    fi
}

check_android() {
    local alignments alignment
    alignments=$(readelf -W --program-headers "$library" | awk '$1 == "LOAD" { print $NF }')
    for alignment in ${alignments:-0}; do
        ((alignment >= 16384)) || refuse "is aligned to $((alignment)) bytes, not 16 KB: build it with the flags of .cargo/config.toml"
    done
}

case $1 in
linux) check_linux ;;
windows) check_windows ;;
android) check_android ;;
*) echo "$0: there is no check for $1" >&2; exit 2 ;;
esac
