using System;
using static Keel.Interop;

namespace Keel
{
    // The forms that most of keel.h's calls on arrays take, and the pinning for each. The functions come as delegates
    // in static fields, which are made once. They are never passed to native code.
    public sealed unsafe partial class World
    {
        delegate KeelStatus Lister(WorldId world, KeelBuffer* results, uint* count);
        delegate KeelStatus Lister<TOwner>(WorldId world, TOwner owner, KeelBuffer* results, uint* count);
        delegate KeelStatus Mapper(WorldId world, KeelArray* inputs, KeelBuffer* results);
        delegate KeelStatus Sender(WorldId world, KeelArray* inputs);
        delegate KeelStatus Assigner(WorldId world, KeelArray* targets, KeelArray* values);

        int List<T>(Lister call, Span<T> results) where T : unmanaged
        {
            uint count;
            fixed (T* pinned = results)
            {
                KeelBuffer buffer = ToWrite(pinned, results.Length);
                Check(call(Id, &buffer, &count));
            }
            return Count(count);
        }

        int List<TOwner, T>(Lister<TOwner> call, TOwner owner, Span<T> results) where T : unmanaged
        {
            uint count;
            fixed (T* pinned = results)
            {
                KeelBuffer buffer = ToWrite(pinned, results.Length);
                Check(call(Id, owner, &buffer, &count));
            }
            return Count(count);
        }

        void Map<TInput, T>(Mapper call, ReadOnlySpan<TInput> inputs, Span<T> results)
            where TInput : unmanaged where T : unmanaged
        {
            fixed (TInput* pinnedInputs = &Start(inputs))
            fixed (T* pinnedResults = results)
            {
                KeelArray array = ToRead(pinnedInputs, inputs.Length);
                KeelBuffer buffer = ToWrite(pinnedResults, results.Length);
                Check(call(Id, &array, &buffer));
            }
        }

        T MapOne<TInput, T>(Mapper call, TInput input) where TInput : unmanaged where T : unmanaged
        {
            T result;
            Map(call, new ReadOnlySpan<TInput>(&input, 1), new Span<T>(&result, 1));
            return result;
        }

        void Send<T>(Sender call, ReadOnlySpan<T> inputs) where T : unmanaged
        {
            fixed (T* pinned = &Start(inputs))
            {
                KeelArray array = ToRead(pinned, inputs.Length);
                Check(call(Id, &array));
            }
        }

        void Assign<TTarget, T>(Assigner call, ReadOnlySpan<TTarget> targets, ReadOnlySpan<T> values)
            where TTarget : unmanaged where T : unmanaged
        {
            fixed (TTarget* pinnedTargets = &Start(targets))
            fixed (T* pinnedValues = &Start(values))
            {
                KeelArray targetArray = ToRead(pinnedTargets, targets.Length);
                KeelArray valueArray = ToRead(pinnedValues, values.Length);
                Check(call(Id, &targetArray, &valueArray));
            }
        }
    }
}
