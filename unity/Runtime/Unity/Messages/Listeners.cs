// Unity rejects an OnCollisionEnter whose parameter is not its own Collision, so Keel's messages have names of their
// own. A script that has one of these interfaces is called through it, with no reflection, and by no other name.
namespace Keel.Unity
{
    public interface IKeelCollisionEnter { void OnKeelCollisionEnter(KeelCollision collision); }

    /// <summary>Sent in each later step while the two touch and are awake.</summary>
    public interface IKeelCollisionStay { void OnKeelCollisionStay(KeelCollision collision); }

    /// <summary>Also sent when the other collider is disabled or destroyed, so that may equal null.</summary>
    public interface IKeelCollisionExit { void OnKeelCollisionExit(KeelCollision collision); }

    public interface IKeelTriggerEnter { void OnKeelTriggerEnter(KeelCollider other); }

    /// <summary>Sent in each step that ends with the two overlapping, awake or asleep.</summary>
    public interface IKeelTriggerStay { void OnKeelTriggerStay(KeelCollider other); }

    /// <summary>Also sent when the other collider is disabled or destroyed, so that may equal null.</summary>
    public interface IKeelTriggerExit { void OnKeelTriggerExit(KeelCollider other); }

    /// <summary>The joint is destroyed at the end of the frame.</summary>
    public interface IKeelJointBreak { void OnKeelJointBreak(float breakForce); }

    /// <summary>Sent during a character's move, for each collider that it runs into or stands on.</summary>
    public interface IKeelControllerHit { void OnKeelControllerHit(KeelControllerHit hit); }

    public interface IKeelWaterEnter { void OnKeelWaterEnter(KeelSplash splash); }

    public interface IKeelWaterExit { void OnKeelWaterExit(KeelSplash splash); }
}
