#!/bin/bash
# `meta.sh write` gives each file and folder of unity/ a .meta, and removes those of files that are gone.
# `meta.sh check` fails if there is anything to do, or if two share a GUID.
#
# Scenes refer to scripts by GUID, so an existing .meta is never changed: move it with its file.
set -euo pipefail
cd "$(dirname "$0")/../../unity"
mode=${1:?usage: meta.sh write|check}

meta() {
    printf 'fileFormatVersion: 2\nguid: %s\n' "$(printf 'keel/%s' "$1" | git hash-object --stdin | cut -c 1-32)"
    [ -d "$1" ] && echo 'folderAsset: yes'
    case $1 in
    *.cs) echo 'MonoImporter:' ;;
    *.asmdef) echo 'AssemblyDefinitionImporter:' ;;
    package.json) echo 'PackageManifestImporter:' ;;
    *.md) echo 'TextScriptImporter:' ;;
    *) echo 'DefaultImporter:' ;;
    esac
    echo '  externalObjects: {}'
    case $1 in *.cs) printf '  serializedVersion: 2\n  defaultReferences: []\n  executionOrder: 0\n  icon: {instanceID: 0}\n' ;; esac
}

stale() {
    [ "$mode" = write ] || { echo "unity/$1: run \`make bindings\`" >&2; exit 1; }
}

# Unity skips a folder whose name ends in ~, and imports a sample as a folder of the user's own.
while read -r path; do
    case $path in
    *.meta) [ -e "${path%.meta}" ] || { stale "$path has no file"; rm "$path"; } ;;
    *) [ -e "$path.meta" ] || { stale "$path has no .meta"; meta "$path" >"$path.meta"; } ;;
    esac
done < <(find . -mindepth 1 | cut -c 3- | grep -Ev '~$|^Samples~/[^/]*$|(^|/)\.')

shared=$(grep -rh --include='*.meta' '^guid:' . | sort | uniq -d)
[ -z "$shared" ] || { echo "two .meta files have the $shared" >&2; exit 1; }
