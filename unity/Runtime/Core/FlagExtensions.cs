using System;

namespace Keel
{
    static unsafe class FlagExtensions
    {
        /// <summary>Sets or clears a bit without boxing. Every set of flags has 32 bits.</summary>
        public static T With<T>(this T flags, T bit, bool isSet) where T : unmanaged, Enum
        {
            uint bits = isSet ? *(uint*)&flags | *(uint*)&bit : *(uint*)&flags & ~*(uint*)&bit;
            return *(T*)&bits;
        }
    }
}
