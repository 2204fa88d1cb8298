using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Keel
{
    /// <summary>What a call to <see cref="Native"/> needs around it.</summary>
    public static unsafe class Interop
    {
        /// <summary>Why this thread's last refused call was refused.</summary>
        public static string LastError => Marshal.PtrToStringUTF8((IntPtr)Native.keel_last_error());

        /// <exception cref="KeelException">The status is not Ok.</exception>
        public static void Check(KeelStatus status)
        {
            if (status != KeelStatus.Ok) throw new KeelException(status, LastError);
        }

        /// <summary>Describes pinned records for Keel to read.</summary>
        public static KeelArray ToRead<T>(T* records, int count) where T : unmanaged =>
            new KeelArray { data = records, count = (uint)count, stride = (uint)sizeof(T),
                recordSize = (uint)sizeof(T) };

        /// <summary>Describes pinned room for Keel to write.</summary>
        public static KeelBuffer ToWrite<T>(T* records, int count) where T : unmanaged =>
            new KeelBuffer { data = records, count = (uint)count, stride = (uint)sizeof(T),
                recordSize = (uint)sizeof(T) };

        /// <summary>What to pin. Mono 6.8 lacks the method that pinning the span itself would call.</summary>
        internal static ref T Start<T>(ReadOnlySpan<T> records) => ref MemoryMarshal.GetReference(records);

        internal static int Count(uint count) => (int)Math.Min(count, int.MaxValue);

        internal static T NotNull<T>(T argument, string name) where T : class =>
            argument ?? throw new ArgumentNullException(name);

        /// <summary>A refusal for what C# must check itself.</summary>
        internal static KeelException Invalid(string message) => new KeelException(KeelStatus.InvalidArgument, message);

        internal static byte[] Utf8(string text, string name)
        {
            if (NotNull(text, name).IndexOf('\0') >= 0) throw Invalid($"{name} has a null character");
            return Encoding.UTF8.GetBytes(text + '\0');
        }

        /// <summary>
        /// Replaces a buffer that has no room for <paramref name="count"/> records, and says whether it did.
        /// </summary>
        internal static bool Grow<T>(ref T[] buffer, int count)
        {
            if (count <= buffer.Length) return false;
            buffer = new T[Math.Max(count, 2 * buffer.Length)];
            return true;
        }
    }
}
