#!/bin/sh
# Prints Keel.DropIn.Physics: KeelPhysics, with Unity's Collider in its hits and lists. A shared generic base would hide
# the members of both from `using static`.
set -eu
cd "$(dirname "$0")/../../unity/Runtime/Unity/Queries"

cat <<'END'
// Written by `make bindings` from Queries/KeelPhysics*.cs. Edit those.
using Keel.Unity;
using UnityEngine;
using static Keel.Unity.Asking;
END
sed -e '/^using /d' -e 's/^namespace .*/namespace Keel.DropIn/' -e 's/class KeelPhysics/class Physics/' \
    -e 's/KeelRaycastHit/RaycastHit/g' -e 's/KeelCollider\[/Collider[/g' -e 's/Colliders<KeelCollider>/Colliders<Collider>/' \
    KeelPhysics.cs KeelPhysics.Casts.cs KeelPhysics.Overlaps.cs
