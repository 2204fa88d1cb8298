using System;
using System.Collections.Generic;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>A terrain as one shape: its heights and holes, and the colliders of its trees.</summary>
    static class TerrainShapes
    {
        public static Shape Create(TerrainData data, bool withTrees)
        {
            var parts = new List<(Shape shape, KeelTransform place)> { (Ground(data), new KeelTransform(default)) };
            if (withTrees) AddTrees(data, parts);
            if (parts.Count == 1) return parts[0].shape;
            try
            {
                return Shape.Compound(parts.ConvertAll(
                    part => new KeelChild { shape = part.shape.Id, transform = part.place }).ToArray());
            }
            finally
            {
                foreach (var (shape, _) in parts) shape.Dispose();
            }
        }

        static Shape Ground(TerrainData data)
        {
            (int samples, int cells) = (data.heightmapResolution, data.holesResolution);
            Vector3 spacing = data.heightmapScale;
            var (heights, materials) = (new float[samples * samples], new ushort[cells * cells]);
            // Both of Unity's arrays are enumerated with x running fastest.
            int next = 0;
            foreach (float height in data.GetHeights(0, 0, samples, samples)) heights[next++] = height * spacing.y;
            next = 0;
            foreach (bool isSolid in data.GetHoles(0, 0, cells, cells))
                materials[next++] = isSolid ? default : Shape.Hole;
            KeelHeightFieldDef def = KeelHeightFieldDef.Default;
            def.samplesX = def.samplesZ = (uint)samples;
            (def.spacingX, def.spacingZ) = (spacing.x, spacing.z);
            return Shape.HeightField(def, heights, materials);
        }

        /// <summary>The solid colliders of a tree's prefab.</summary>
        public static Collider[] CollidersOf(TreePrototype prototype) =>
            prototype.prefab == null
                ? Array.Empty<Collider>()
                : Array.FindAll(prototype.prefab.GetComponentsInChildren<Collider>(true), collider =>
                    !collider.isTrigger && collider.gameObject.activeSelf && !UnityShape.Of(collider).IsEmpty);

        static void AddTrees(TerrainData data, List<(Shape, KeelTransform)> parts)
        {
            Collider[][] kinds = Array.ConvertAll(data.treePrototypes, CollidersOf);
            foreach (TreeInstance tree in data.treeInstances)
            foreach (Collider collider in kinds[tree.prototypeIndex])
            {
                UnityShape geometry = UnityShape.Of(collider);
                Transform place = collider.transform, root = place.root;
                Quaternion back = Quaternion.Inverse(root.rotation), within = back * place.rotation;
                Quaternion turn = Quaternion.AngleAxis(tree.rotation * Mathf.Rad2Deg, Vector3.up);
                var growth = new Vector3(tree.widthScale, tree.heightScale, tree.widthScale);
                float Grown(Vector3 axis) => Vector3.Scale(growth, within * axis).magnitude;

                Vector3 offset = Vector3.Scale(growth, back * (place.TransformPoint(geometry.center) - root.position));
                var stretch = new Vector3(Grown(Vector3.right), Grown(Vector3.up), Grown(Vector3.forward));
                Vector3 center = Vector3.Scale(tree.position, data.size) + turn * offset;
                parts.Add((geometry.Create(Vector3.Scale(stretch, place.lossyScale)),
                    new KeelTransform(center.ToKeel(), (turn * within * geometry.Turn).ToKeel())));
            }
        }
    }
}
