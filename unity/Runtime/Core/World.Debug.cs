using System;
using System.Runtime.InteropServices;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
        static readonly Lister WorldDiagnose =
            (world, problems, count) => keel_world_diagnose(world, problems, count, null, null);

        delegate KeelStatus Teller(KeelBuffer* text, uint* size);

        public KeelCounters Counters
        {
            get
            {
                KeelCounters value = KeelCounters.Default;
                Check(keel_world_get_counters(Id, &value));
                return value;
            }
        }

        /// <summary>Fills the spans with as much of a drawing as fits, and returns how much there is.</summary>
        public (int lines, int triangles) Draw(KeelDrawDef def, Span<KeelLine> lines, Span<KeelTriangle> triangles)
        {
            uint lineCount, triangleCount;
            fixed (KeelLine* pinnedLines = lines)
            fixed (KeelTriangle* pinnedTriangles = triangles)
            {
                KeelBuffer lineBuffer = ToWrite(pinnedLines, lines.Length);
                KeelBuffer triangleBuffer = ToWrite(pinnedTriangles, triangles.Length);
                Check(keel_world_draw(Id, &def, &lineBuffer, &triangleBuffer, &lineCount, &triangleCount));
            }
            return (Count(lineCount), Count(triangleCount));
        }

        /// <summary>Has the world remember its last casts, for <see cref="KeelDrawLayers.Casts"/>.</summary>
        public void KeepCasts(int count) => Check(keel_world_keep_casts(Id, (uint)count));

        /// <summary>Says in a sentence why two colliders do not collide, or that they do.</summary>
        public string ExplainPair(ColliderId a, ColliderId b) =>
            Read((text, size) => keel_collider_explain_pair(Id, a, b, text, size));

        /// <summary>A collider's filter, trigger and sweep settings, one to a line.</summary>
        public string Describe(ColliderId collider) =>
            Read((text, size) => keel_collider_describe(Id, collider, text, size));

        /// <summary>Lists what will make the world explode, jitter or tunnel, worst first. It is slow.</summary>
        public int Diagnose(Span<KeelProblem> problems) => List(WorldDiagnose, problems);

        /// <summary>The same, with a line of advice for each problem.</summary>
        public int Diagnose(Span<KeelProblem> problems, out string advice)
        {
            advice = Read((text, size) =>
            {
                uint count;
                return keel_world_diagnose(Id, null, &count, text, size);
            });
            return Diagnose(problems);
        }

        string Read(Teller call)
        {
            uint size;
            Check(call(null, &size));
            fixed (byte* text = new byte[size])
            {
                KeelBuffer buffer = ToWrite(text, (int)size);
                Check(call(&buffer, &size));
                return Marshal.PtrToStringUTF8((IntPtr)text);
            }
        }
    }
}
