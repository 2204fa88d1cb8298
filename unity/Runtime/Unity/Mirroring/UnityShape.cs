using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>The geometry of one of Unity's colliders, as it was when it was read.</summary>
    readonly struct UnityShape : IEquatable<UnityShape>
    {
        enum Kind { None, Box, Sphere, Capsule, Mesh, Hull, Terrain }

        readonly Kind kind;
        /// <summary>A box's or a mesh's size, or else a radius and a height.</summary>
        readonly Vector3 size;
        /// <summary>A capsule's axis, or a mesh's count of vertices.</summary>
        readonly int number;
        readonly UnityEngine.Object asset;
        public readonly Vector3 center;

        UnityShape(Kind kind, Vector3 center, Vector3 size, int number = 0, UnityEngine.Object asset = null) =>
            (this.kind, this.center, this.size, this.number, this.asset) = (kind, center, size, number, asset);

        public bool IsEmpty => kind == Kind.None;
        public bool IsTerrain => kind == Kind.Terrain;
        public Mesh Mesh => asset as Mesh;
        public Quaternion Turn => kind == Kind.Capsule ? Primitives.AlongAxis(number) : Quaternion.identity;

        /// <summary>A WheelCollider is not: nothing collides with it.</summary>
        public static bool IsKnown(Collider collider) =>
            collider is BoxCollider || collider is SphereCollider || collider is CapsuleCollider
            || collider is MeshCollider || collider is TerrainCollider || collider is CharacterController;

        public static UnityShape Of(Collider collider) =>
            collider == null || !collider.enabled ? default : collider switch
        {
            BoxCollider box => new UnityShape(Kind.Box, box.center, box.size),
            SphereCollider ball => new UnityShape(Kind.Sphere, ball.center, Vector3.right * ball.radius),
            CapsuleCollider pill =>
                new UnityShape(Kind.Capsule, pill.center, new Vector3(pill.radius, pill.height, 0), pill.direction),
            CharacterController walker =>
                new UnityShape(Kind.Capsule, walker.center, new Vector3(walker.radius, walker.height, 0), 1),
            MeshCollider { sharedMesh: var mesh } owner when mesh != null && mesh.vertexCount > 0 =>
                new UnityShape(owner.convex ? Kind.Hull : Kind.Mesh, default, mesh.bounds.size, mesh.vertexCount, mesh),
            TerrainCollider { terrainData: var data } when data != null =>
                new UnityShape(Kind.Terrain, default, data.size, 0, data),
            _ => default,
        };

        public Shape Create(Vector3 scale, bool withTrees = false) => kind switch
        {
            Kind.Box => Primitives.Box(size, scale),
            Kind.Sphere => Primitives.Sphere(size.x, scale),
            Kind.Capsule => Primitives.Capsule(Primitives.Axial(size.x, size.y, number, scale)),
            Kind.Terrain => TerrainShapes.Create((TerrainData)asset, withTrees),
            _ => Primitives.Stretched(CookedMeshes.Get(Mesh, kind == Kind.Hull, KeelMeshCooking.Triangles), scale),
        };

        public bool Equals(UnityShape other) =>
            kind == other.kind && center.Equals(other.center) && size.Equals(other.size) && number == other.number
            && ReferenceEquals(asset, other.asset);
    }
}
