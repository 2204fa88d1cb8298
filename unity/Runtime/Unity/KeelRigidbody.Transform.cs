using System;
using UnityEngine;

namespace Keel.Unity
{
    // Keeps the body and its transform together, whichever of them moves.
    public sealed partial class KeelRigidbody
    {
        /// <summary>How many bodies are above it in the hierarchy.</summary>
        [NonSerialized] internal int depth;
        [NonSerialized] internal int poseIndex = -1;
        // The transform as it was last read. If it now differs, a script or an animation has moved it.
        [NonSerialized] Vector3 seenPosition;
        [NonSerialized] Quaternion seenRotation;
        // The body's pose after the last step, and the pose that was last written to the transform.
        [NonSerialized] KeelTransform stepped, shown;
        // A kinematic body follows its transform, except in the step of a move and the next, which ends its
        // interpolation.
        [NonSerialized] int stepsToShow;

        internal override void Watch()
        {
            if (handle == BodyId.None) return;
            Transform own = transform;
            (Vector3 nowAt, Quaternion nowTurned) = (own.position, own.rotation);
            if (!nowAt.Equals(seenPosition)) Teleport(seenPosition = nowAt);
            if (!nowTurned.Equals(seenRotation)) Teleport(seenRotation = nowTurned);
        }

        void Teleport(Vector3 to)
        {
            World.SetState(handle, new KeelBodyState { position = to.ToPosition() }, KeelStateFields.Position);
            stepped.translation = shown.translation = to.ToKeel();
        }

        void Teleport(Quaternion to)
        {
            World.SetState(handle, new KeelBodyState { rotation = to.ToKeel() }, KeelStateFields.Rotation);
            stepped.rotation = shown.rotation = to.ToKeel();
        }

        internal void ShowStep(in KeelTransform pose)
        {
            stepsToShow = hasTarget ? 2 : Mathf.Max(stepsToShow - 1, 0);
            hasTarget = false;
            Show(stepped = pose);
        }

        internal void ShowFrame(in KeelTransform blended, float sinceStep)
        {
            if (m_Interpolation == RigidbodyInterpolation.Interpolate) Show(blended);
            else if (m_Interpolation == RigidbodyInterpolation.Extrapolate) Show(Ahead(sinceStep));
            else if (depth > 0) Show(stepped);
        }

        KeelTransform Ahead(float time)
        {
            KeelBodyState state = World.GetState(handle);
            Vector3 spin = state.angularVelocity.ToUnity();
            Quaternion turn = Quaternion.AngleAxis(spin.magnitude * time * Mathf.Rad2Deg, spin);
            Vector3 ahead = state.position.ToUnity() + state.linearVelocity.ToUnity() * time;
            return new KeelTransform(ahead.ToKeel(), (turn * state.rotation.ToUnity()).ToKeel());
        }

        void Show(in KeelTransform pose)
        {
            if (m_IsKinematic && stepsToShow == 0) return;
            (Vector3 at, Quaternion turned) = (pose.translation.ToUnity(), pose.rotation.ToUnity());
            // A nested body that is at rest must still undo what its parent has just done to it.
            if (depth == 0 && at.Equals(shown.translation.ToUnity()) && turned.Equals(shown.rotation.ToUnity())) return;
            Transform own = transform;
            own.SetPositionAndRotation(at, turned);
            (shown, seenPosition, seenRotation) = (pose, own.position, own.rotation);
        }
    }
}
