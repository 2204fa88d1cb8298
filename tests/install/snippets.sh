#!/bin/sh
# Prints a page's code blocks in one language: all of them, or only the Nth.
#
#     snippets.sh LANGUAGE PAGE [N]
awk -v fence="\`\`\`$1" -v only="${3:-0}" '
    /^```/ { inside = $0 == fence && (++count == only || !only); found += inside; next }
    inside
    END { exit !found }
' "$2"
