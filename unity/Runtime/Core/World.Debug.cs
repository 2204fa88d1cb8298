using System;
using System.Runtime.InteropServices;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    public sealed unsafe partial class World
    {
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

        /// <summary>Says in a sentence why two colliders do not collide, or that they do.</summary>
        public string ExplainPair(ColliderId a, ColliderId b)
        {
            uint size;
            Check(keel_collider_explain_pair(Id, a, b, null, &size));
            fixed (byte* text = new byte[size])
            {
                KeelBuffer buffer = ToWrite(text, (int)size);
                Check(keel_collider_explain_pair(Id, a, b, &buffer, &size));
                return Marshal.PtrToStringUTF8((IntPtr)text);
            }
        }
    }
}
