using System;
using System.Runtime.InteropServices;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>What all that is in the stored format shares.</summary>
    public static unsafe class Stored
    {
        /// <summary>Names the first object and field in which two saved worlds differ, or is null.</summary>
        public static string FirstDifference(ReadOnlySpan<byte> a, ReadOnlySpan<byte> b)
        {
            const int Room = 256;
            uint size;
            byte* text = stackalloc byte[Room];
            KeelBuffer buffer = ToWrite(text, Room);
            fixed (byte* first = &Start(a), second = &Start(b))
                Check(keel_first_difference(first, (ulong)a.Length, second, (ulong)b.Length, &buffer, &size));
            return text[0] == 0 ? null : Marshal.PtrToStringUTF8((IntPtr)text);
        }

        /// <summary>Copies bytes that Keel holds, and frees them.</summary>
        internal static byte[] Take(BytesId bytes)
        {
            void* data;
            ulong size;
            try
            {
                Check(keel_bytes_get(bytes, &data, &size));
                return new ReadOnlySpan<byte>(data, checked((int)size)).ToArray();
            }
            finally
            {
                keel_bytes_destroy(bytes);
            }
        }
    }

    public sealed unsafe partial class Shape
    {
        public static Shape FromBytes(ReadOnlySpan<byte> bytes)
        {
            ShapeId id;
            fixed (byte* data = &Start(bytes)) return Made(keel_shape_create_from_bytes(data, (ulong)bytes.Length, &id), &id);
        }

        /// <summary>The shape as it has been cooked.</summary>
        public byte[] ToBytes()
        {
            BytesId bytes;
            Check(keel_shape_to_bytes(Id, &bytes));
            return Stored.Take(bytes);
        }

        /// <summary>The hash by which saved bytes name it.</summary>
        public KeelShapeHash Hash
        {
            get
            {
                KeelShapeHash hash;
                Check(keel_shape_get_hash(Id, &hash));
                return hash;
            }
        }
    }

    public sealed unsafe partial class World
    {
        static readonly Mapper WorldAdoptHandles = keel_world_adopt_handles;

        public byte[] ToBytes(KeelShapeStorage storage = KeelShapeStorage.Held)
        {
            BytesId bytes;
            Check(keel_world_to_bytes(Id, storage, &bytes));
            return Stored.Take(bytes);
        }

        /// <summary>Replaces all of its state. The shapes are those that the bytes name.</summary>
        public void Load(ReadOnlySpan<byte> bytes, ReadOnlySpan<ShapeId> shapes = default)
        {
            fixed (byte* data = &Start(bytes))
            fixed (ShapeId* pinned = &Start(shapes))
            {
                KeelArray array = ToRead(pinned, shapes.Length);
                Check(keel_world_load(Id, data, (ulong)bytes.Length, &array));
            }
        }

        /// <summary>This world's handle for one, of any kind, of the world that it has loaded.</summary>
        public T Adopt<T>(T handle) where T : unmanaged => MapOne<T, T>(WorldAdoptHandles, handle);

        /// <summary>Writes some bodies, with all that needs no other body.</summary>
        public byte[] PartToBytes(ReadOnlySpan<BodyId> bodies, KeelShapeStorage storage = KeelShapeStorage.Held)
        {
            BytesId bytes;
            fixed (BodyId* pinned = &Start(bodies))
            {
                KeelArray array = ToRead(pinned, bodies.Length);
                Check(keel_world_part_to_bytes(Id, &array, storage, &bytes));
            }
            return Stored.Take(bytes);
        }

        /// <summary>Writes as many of the new bodies as fit, and returns how many there are.</summary>
        public int AddPart(ReadOnlySpan<byte> bytes, KeelPose pose, Span<BodyId> bodies, ReadOnlySpan<ShapeId> shapes = default)
        {
            uint count;
            fixed (byte* data = &Start(bytes))
            fixed (ShapeId* pinnedShapes = &Start(shapes))
            fixed (BodyId* pinnedBodies = bodies)
            {
                KeelArray array = ToRead(pinnedShapes, shapes.Length);
                KeelBuffer buffer = ToWrite(pinnedBodies, bodies.Length);
                Check(keel_world_add_part(Id, data, (ulong)bytes.Length, &array, &pose, &buffer, &count));
            }
            return Count(count);
        }

        /// <summary>Takes the state that a delta leads to from the one in a snapshot.</summary>
        public void ApplyDelta(Snapshot from, ReadOnlySpan<byte> delta)
        {
            fixed (byte* data = &Start(delta))
                Check(keel_world_apply_delta(Id, NotNull(from, nameof(from)).Id, data, (ulong)delta.Length));
            GC.KeepAlive(from);
        }
    }
}
