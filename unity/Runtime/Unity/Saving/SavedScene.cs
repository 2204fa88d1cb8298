using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// A saved world, and which component had which of its handles. A component is known by its path in the hierarchy,
    /// since nothing else of it lasts from one run to the next.
    /// </summary>
    static class SavedScene
    {
        const string Signature = "Keel scene";
        const int Version = 1, ChecksumLength = 32;

        sealed class Record
        {
            /// <summary>The paths of the bodies that it is attached to.</summary>
            public string bodies = "";
            public readonly List<ulong> handles = new List<ulong>();

            public bool Fits(Record other) =>
                bodies == other.bodies && handles.Select(handle => handle == 0)
                    .SequenceEqual(other.handles.Select(handle => handle == 0));
        }

        public static byte[] Write(Simulation simulation)
        {
            var (components, records) = Survey(simulation);
            using var stream = new MemoryStream();
            using var writer = new BinaryWriter(stream);
            writer.Write(Signature);
            writer.Write(Version);
            writer.Write(components.Count);
            foreach (var (path, component) in components)
            {
                writer.Write(path);
                writer.Write(records[component].bodies);
                Write(writer, records[component].handles);
            }
            Write(writer, simulation.messenger.Staying);
            writer.Write(simulation.World.ToBytes());
            writer.Write(Checksum(stream.GetBuffer(), (int)stream.Length));
            return stream.ToArray();
        }

        public static void Read(Simulation simulation, byte[] bytes)
        {
            simulation.RefuseWhileStepping("loaded");
            var (saved, staying, world) = Parse(bytes);
            var (components, records) = Survey(simulation);
            foreach (var (path, record) in saved)
            {
                if (!components.TryGetValue(path, out KeelComponent component))
                    throw Interop.Invalid($"{path} was saved, but is missing or disabled now");
                if (!record.Fits(records[component]))
                    throw Interop.Invalid($"{path} is not attached as it was when it was saved");
            }

            KeelComponent[] added = simulation.members.Except(saved.Keys.Select(path => components[path]))
                .Where(component => RecordOf(component) != null).ToArray();
            foreach (KeelComponent component in added) component.Withdraw();
            try
            {
                var described = saved.Keys.ToDictionary(path => components[path], path => components[path].Description);
                simulation.World.Load(world);
                Adopt(simulation, saved.Select(each => (components[each.Key], each.Value)));
                simulation.messenger.Staying = staying.ConvertAll(handle => Adopted(simulation, handle));
                // A component's properties stay the truth, and only its motion comes from the save.
                foreach (var (component, description) in described)
                    if (!Equals(description, component.Description)) component.MarkDirty();
                // These had broken.
                foreach (KeelComponent component in added.Where(each => each is KeelJoint || each is KeelMechanism))
                    component.enabled = false;
            }
            finally
            {
                foreach (KeelComponent component in added) component.Enter();
            }
        }

        static ulong Adopted(Simulation simulation, ulong handle) => handle == 0 ? 0 : simulation.World.Adopt(handle);

        static void Adopt(Simulation simulation, IEnumerable<(KeelComponent component, Record record)> loaded)
        {
            simulation.messenger.Clear();
            simulation.poses.Invalidate();
            foreach (var (component, record) in loaded)
            {
                int next = 0;
                component.MapHandles(_ => Adopted(simulation, record.handles[next++]));
            }
            // In the hierarchy's order, so that a parent is placed before its children.
            foreach (var (component, _) in loaded) component.AfterLoad();
        }

        /// <summary>The components that have something in the world, by their paths.</summary>
        static (Dictionary<string, KeelComponent>, Dictionary<KeelComponent, Record>) Survey(Simulation simulation)
        {
            simulation.CatchUp();
            simulation.SyncTransforms();
            var components = new Dictionary<string, KeelComponent>();
            var records = new Dictionary<KeelComponent, Record>();
            void Visit(IEnumerable<Transform> siblings, Func<Transform, string> above)
            {
                foreach (var (place, path) in Numbered(siblings, place => $"{above(place)}/{place.name}"))
                {
                    foreach (var (component, name) in Numbered(
                        place.GetComponents<KeelComponent>(), each => $"{path}:{each.GetType().Name}"))
                        if (RecordOf(component) is Record record)
                            (components[name], records[component]) = (component, record);
                    Visit(Enumerable.Range(0, place.childCount).Select(place.GetChild), _ => path);
                }
            }
            Visit(simulation.scenery.Roots().Select(root => root.transform), root => root.gameObject.scene.name);
            foreach (var (path, component) in components.OrderBy(each => each.Key, StringComparer.Ordinal))
            foreach (KeelComponent attached in (component as KeelRigidbody)?.attached
                ?? Enumerable.Empty<KeelComponent>())
                if (records.TryGetValue(attached, out Record record)) record.bodies += path;
            return (components, records);
        }

        /// <summary>Null if it has nothing in the world.</summary>
        static Record RecordOf(KeelComponent component)
        {
            var record = new Record();
            component.MapHandles(handle =>
            {
                record.handles.Add(handle);
                return handle;
            });
            return record.handles.Exists(handle => handle != 0) ? record : null;
        }

        /// <summary>Those that share a name are told apart by their order.</summary>
        static IEnumerable<(T, string)> Numbered<T>(IEnumerable<T> items, Func<T, string> nameOf)
        {
            var counts = new Dictionary<string, int>();
            foreach (T item in items)
            {
                string name = nameOf(item);
                int count = counts[name] = counts.GetValueOrDefault(name) + 1;
                yield return (item, count == 1 ? name : $"{name}#{count}");
            }
        }

        static (Dictionary<string, Record>, List<ulong>, byte[]) Parse(byte[] bytes)
        {
            int length = bytes.Length - ChecksumLength;
            if (length < 0 || !Checksum(bytes, length).SequenceEqual(bytes.Skip(length)))
                throw Interop.Invalid("the bytes are damaged, or are not a saved scene");
            using var reader = new BinaryReader(new MemoryStream(bytes, 0, length));
            if (reader.ReadString() != Signature || reader.ReadInt32() > Version)
                throw new KeelException(KeelStatus.Unsupported, "the scene was saved by a later version of Keel");
            var saved = new Dictionary<string, Record>();
            for (int left = reader.ReadInt32(); left > 0; left--)
            {
                var (path, record) = (reader.ReadString(), new Record { bodies = reader.ReadString() });
                record.handles.AddRange(ReadHandles(reader));
                saved[path] = record;
            }
            return (saved, ReadHandles(reader), reader.ReadBytes(length - (int)reader.BaseStream.Position));
        }

        static void Write(BinaryWriter writer, List<ulong> handles)
        {
            writer.Write(handles.Count);
            handles.ForEach(writer.Write);
        }

        static List<ulong> ReadHandles(BinaryReader reader)
        {
            var handles = new List<ulong>();
            for (int left = reader.ReadInt32(); left > 0; left--) handles.Add(reader.ReadUInt64());
            return handles;
        }

        static byte[] Checksum(byte[] bytes, int length)
        {
            using var hash = SHA256.Create();
            return hash.ComputeHash(bytes, 0, length);
        }
    }
}
