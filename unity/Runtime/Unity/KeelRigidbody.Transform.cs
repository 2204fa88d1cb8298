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
        // From where a dynamic body has been moved to, back to where it was: before the step, and then after it.
        [NonSerialized] (Vector3 shift, Quaternion turn)? pendingLag, lag;

        bool IsInterpolated => m_Interpolation == RigidbodyInterpolation.Interpolate && id != BodyId.None;

        /// <summary>As in Unity, only an animation that runs in step with physics gives a body velocity.</summary>
        bool IsAnimated
        {
            get
            {
                // Later versions of Unity have another name for it.
                const AnimatorUpdateMode WithPhysics = (AnimatorUpdateMode)1;
                var (animator, animation) = (GetComponentInParent<Animator>(), GetComponentInParent<Animation>());
                return animator != null && animator.enabled && animator.updateMode == WithPhysics
                    || animation != null && animation.enabled && animation.animatePhysics;
            }
        }

        internal override void Watch()
        {
            if (handle == BodyId.None) return;
            if (NeedsDampingAgain) MarkDirty();
            Transform own = transform;
            (Vector3 nowAt, Quaternion nowTurned) = (own.position, own.rotation);
            (bool hasMoved, bool hasTurned) = (!nowAt.Equals(seenPosition), !nowTurned.Equals(seenRotation));
            (seenPosition, seenRotation) = (nowAt, nowTurned);
            if ((hasMoved || hasTurned) && m_IsKinematic && IsAnimated)
            {
                Vector3 to = hasMoved ? nowAt : stepped.translation.ToUnity();
                MoveTo(Conversions.Pose(to, hasTurned ? nowTurned : stepped.rotation.ToUnity()));
                return;
            }
            if (hasMoved) Teleport(nowAt);
            if (hasTurned) Teleport(nowTurned);
        }

        void Glide(Vector3 to)
        {
            var (shift, turn) = pendingLag ?? (Vector3.zero, Quaternion.identity);
            Vector3 from = position;
            World.SetState(handle, new KeelBodyState { position = to.ToPosition() }, KeelStateFields.Position);
            pendingLag = (shift + from - to, turn);
        }

        void Glide(Quaternion to)
        {
            var (shift, turn) = pendingLag ?? (Vector3.zero, Quaternion.identity);
            Quaternion from = rotation;
            World.SetState(handle, new KeelBodyState { rotation = to.ToKeel() }, KeelStateFields.Rotation);
            pendingLag = (shift, turn * from * Quaternion.Inverse(rotation));
        }

        void Teleport(Vector3 to)
        {
            World.SetState(handle, new KeelBodyState { position = to.ToPosition() }, KeelStateFields.Position);
            stepped.translation = shown.translation = to.ToKeel();
            (pendingLag, lag) = (WithoutShift(pendingLag), WithoutShift(lag));
        }

        void Teleport(Quaternion to)
        {
            World.SetState(handle, new KeelBodyState { rotation = to.ToKeel() }, KeelStateFields.Rotation);
            stepped.rotation = shown.rotation = to.ToKeel();
            (pendingLag, lag) = (WithoutTurn(pendingLag), WithoutTurn(lag));
        }

        static (Vector3, Quaternion)? WithoutShift((Vector3, Quaternion turn)? lag) =>
            lag is var (_, turn) ? (Vector3.zero, turn) : lag;
        static (Vector3, Quaternion)? WithoutTurn((Vector3 shift, Quaternion)? lag) =>
            lag is var (shift, _) ? (shift, Quaternion.identity) : lag;

        internal void ShowStep(in KeelTransform pose)
        {
            stepsToShow = hasTarget ? 2 : Mathf.Max(stepsToShow - 1, 0);
            (hasTarget, lag, pendingLag) = (false, pendingLag, null);
            Show(stepped = pose);
        }

        /// <summary>Undoes interpolation, so that FixedUpdate sees where the body really is.</summary>
        internal void ShowStepAgain() => Show(stepped);

        static KeelTransform Behind(in KeelTransform pose, (Vector3, Quaternion)? lag, float share) =>
            lag is var (shift, turn)
                ? new KeelTransform(
                    (pose.translation.ToUnity() + share * shift).ToKeel(),
                    (Quaternion.Slerp(Quaternion.identity, turn, share) * pose.rotation.ToUnity()).ToKeel())
                : pose;

        internal void ShowFrame(in KeelTransform blended, float fraction, float sinceStep)
        {
            if (m_Interpolation == RigidbodyInterpolation.Interpolate)
                Show(Behind(Behind(blended, pendingLag, 1), lag, 1 - fraction));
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
            Place(pose);
        }

        void Place(in KeelTransform pose)
        {
            Transform own = transform;
            own.SetPositionAndRotation(pose.translation.ToUnity(), pose.rotation.ToUnity());
            (shown, seenPosition, seenRotation) = (pose, own.position, own.rotation);
        }
    }
}
