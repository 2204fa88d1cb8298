using System;

namespace Keel
{
    /// <summary>Keel refused a call, which changed nothing. The message names the cause.</summary>
    public sealed class KeelException : Exception
    {
        public KeelException(KeelStatus status, string message) : base(message) => Status = status;

        public KeelStatus Status { get; }
    }
}
