using System;

namespace Keel
{
    /// <summary>
    /// Owns something native. One that is never disposed is freed when it is collected or its domain is unloaded.
    /// Its Id does not keep it alive, and is stale after <see cref="Dispose"/>: a call that is given it then throws a
    /// <see cref="KeelException"/>.
    /// </summary>
    public abstract class Resource : IDisposable
    {
        volatile bool isOwner;

        private protected Resource(ulong handle) => (Handle, isOwner) = (handle, true);

        ~Resource()
        {
            if (isOwner) Free();
        }

        /// <summary>It is never cleared, since a description would take zero for "none" without complaint.</summary>
        private protected ulong Handle { get; }

        private protected abstract KeelStatus Free();

        /// <exception cref="KeelException">Another thread is using it, so it still exists.</exception>
        public void Dispose()
        {
            if (!isOwner) return;
            KeelStatus status = Free();
            if (status != KeelStatus.InvalidHandle) Interop.Check(status);
            isOwner = false;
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
