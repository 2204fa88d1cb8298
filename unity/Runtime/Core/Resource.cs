using System;
using System.Threading;

namespace Keel
{
    /// <summary>
    /// Owns something native. One that is never disposed is freed when it is collected or its domain is unloaded.
    /// A call after <see cref="Dispose"/> throws a <see cref="KeelException"/>.
    /// </summary>
    public abstract class Resource : IDisposable
    {
        long handle;

        private protected Resource(ulong handle) => this.handle = (long)handle;

        ~Resource()
        {
            if (handle != 0) Destroy(Handle);
        }

        private protected ulong Handle => (ulong)handle;

        private protected abstract KeelStatus Destroy(ulong handle);

        /// <exception cref="KeelException">Another thread is using it, so it still exists.</exception>
        public void Dispose()
        {
            long owned = Interlocked.Read(ref handle);
            if (owned == 0) return;
            KeelStatus status = Destroy((ulong)owned);
            if (status != KeelStatus.InvalidHandle) Interop.Check(status);
            Interlocked.Exchange(ref handle, 0);
            GC.SuppressFinalize(this);
        }

        private protected void Check(KeelStatus status)
        {
            // Otherwise the finalizer could run during the call that gave this status.
            GC.KeepAlive(this);
            Interop.Check(status);
        }
    }
}
