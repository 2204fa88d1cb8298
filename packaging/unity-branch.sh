#!/bin/bash
# Commits the Unity package that package.sh has made to a branch of its own, which Unity installs by its git URL.
# It leaves the work tree and the index alone.
#
#     packaging/unity-branch.sh REPOSITORY BRANCH
set -euo pipefail
[ $# = 2 ] || { echo "usage: $0 REPOSITORY BRANCH" >&2; exit 2; }
root=$(cd "$(dirname "$0")/.." && pwd)
branch=$2
source=$(git -C "$root" describe --always --dirty)
repository=$(git -C "$1" rev-parse --absolute-git-dir)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

tar -xzf "$root"/target/package/*.tgz -C "$work"
cd "$work/package"
for library in Runtime/Plugins/Linux/*/libkeel.so; do
    [ ! -e "$library" ] || "$root/packaging/check-library.sh" linux "$library"
done

export GIT_DIR=$repository GIT_WORK_TREE=$PWD GIT_INDEX_FILE=$work/index
# Many people have git ignore *.so, *.dll and *~.
git add --all --force
tree=$(git write-tree)
# Unity pins a commit, so the branch only ever grows.
parent=$(git rev-parse -q --verify "refs/heads/$branch" || git rev-parse -q --verify "refs/remotes/origin/$branch" || true)
commit=$parent
if [ -z "$parent" ] || [ "$(git rev-parse "$parent^{tree}")" != "$tree" ]; then
    commit=$(git commit-tree ${parent:+-p "$parent"} -m "Package $source for Unity" "$tree")
fi
git branch --force "$branch" "$commit"
echo "$branch is at $commit, with:"
find Runtime/Plugins -type f ! -name '*.meta' | sort
