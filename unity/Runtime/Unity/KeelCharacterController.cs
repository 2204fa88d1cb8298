using System;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>Keel's CharacterController. It also rides platforms, pushes bodies, and can have any up axis.</summary>
    [AddComponentMenu("Keel/Character Controller"), DisallowMultipleComponent]
    public sealed class KeelCharacterController : KeelCollider
    {
        const int MaxHits = 8;

        [Tooltip("In degrees.")]
        [SerializeField, Range(0, 90)] float m_SlopeLimit = 45;
        [SerializeField, Min(0)] float m_StepOffset = 0.3f;
        [SerializeField, Min(0.001f)] float m_SkinWidth = 0.08f;
        [SerializeField, Min(0)] float m_MinMoveDistance;
        [SerializeField] Vector3 m_Center;
        [SerializeField, Min(0.001f)] float m_Radius = 0.5f;
        [SerializeField, Min(0)] float m_Height = 2;
        [SerializeField] bool m_EnableOverlapRecovery = true;
        [SerializeField] Vector3 m_Up = Vector3.up;
        [Tooltip("The deepest drop that it follows without leaving the ground.")]
        [SerializeField, Min(0)] float m_SnapDistance;
        [Tooltip("In kg. With none, nothing pushes it, and it weighs on nothing.")]
        [SerializeField, Min(0)] float m_Mass;
        [Tooltip("In N: the hardest that it pushes a body that is in its way.")]
        [SerializeField, Min(0)] float m_PushForce;
        [Tooltip("Bodies, joints, forces and water leave it where it is, though it has a mass.")]
        [SerializeField] bool m_Immovable;
        [Tooltip("In kg/m³: how heavy it is for the water that it displaces.")]
        [SerializeField, Min(0.001f)] float m_Density = 900;

        [NonSerialized] CharacterId character;
        [NonSerialized] KeelCharacterState state;
        [NonSerialized] Vector3 seenFeet;
        [NonSerialized] bool falls;

        /// <summary>For calls to <see cref="KeelPhysics.world"/>. It is None while the component is disabled.</summary>
        public CharacterId characterId => Flushed(ref character);

        public float slopeLimit { get => m_SlopeLimit; set => Set(ref m_SlopeLimit, value); }
        public float stepOffset { get => m_StepOffset; set => Set(ref m_StepOffset, value); }
        public float skinWidth { get => m_SkinWidth; set => Set(ref m_SkinWidth, value); }
        public float minMoveDistance { get => m_MinMoveDistance; set => m_MinMoveDistance = value; }
        public Vector3 center { get => m_Center; set => Set(ref m_Center, value); }
        public float radius { get => m_Radius; set => Reshape(ref m_Radius, value); }
        /// <summary>With the caps.</summary>
        public float height { get => m_Height; set => Reshape(ref m_Height, value); }

        public bool enableOverlapRecovery
        {
            get => m_EnableOverlapRecovery;
            set => Set(ref m_EnableOverlapRecovery, value);
        }

        public Vector3 up { get => m_Up; set => Set(ref m_Up, value); }
        public float snapDistance { get => m_SnapDistance; set => Set(ref m_SnapDistance, value); }
        public float mass { get => m_Mass; set => Set(ref m_Mass, value); }
        public float pushForce { get => m_PushForce; set => Set(ref m_PushForce, value); }
        public bool immovable { get => m_Immovable; set => Set(ref m_Immovable, value); }
        public float density { get => m_Density; set => Set(ref m_Density, value); }

        public bool isGrounded => (state.flags & KeelCharacterStateFlags.Grounded) != 0;
        /// <summary>Something presses into it that it has no room to get away from.</summary>
        public bool isCrushed => (state.flags & KeelCharacterStateFlags.Crushed) != 0;
        public bool isSwimming => (state.flags & KeelCharacterStateFlags.Swimming) != 0;
        public Vector3 velocity => state.velocity.ToUnity();
        public Vector3 groundNormal => state.groundNormal.ToUnity();
        public Vector3 groundVelocity => state.groundVelocity.ToUnity();
        public KeelCollider groundCollider => simulation?.messenger.Find(state.groundCollider);

        public CollisionFlags collisionFlags => (isGrounded ? CollisionFlags.Below : 0)
            | ((state.flags & KeelCharacterStateFlags.HitSide) != 0 ? CollisionFlags.Sides : 0)
            | ((state.flags & KeelCharacterStateFlags.HitCeiling) != 0 ? CollisionFlags.Above : 0);

        private protected override Vector3 Center => m_Center;
        private protected override Quaternion Turn =>
            Upright * Quaternion.FromToRotation(Vector3.up, m_Up);
        private protected override bool HasMoved => Feet != seenFeet;

        (float radius, float height) Size
        {
            get
            {
                Vector3 scale = transform.lossyScale.Abs();
                float scaled = m_Radius * Mathf.Max(scale.x, scale.z);
                return (scaled, Mathf.Max(m_Height * scale.y, 2 * scaled));
            }
        }

        Vector3 Feet => transform.TransformPoint(m_Center) - m_Up.normalized * (0.5f * Size.height + m_SkinWidth);

        private protected override Shape CreateShape(Vector3 scale) =>
            Shape.Capsule(Size.radius, 0.5f * Size.height - Size.radius);

        /// <summary>Moves at once, sliding along what it meets. It adds no gravity.</summary>
        public CollisionFlags Move(Vector3 motion)
        {
            if (motion.magnitude < m_MinMoveDistance) motion = Vector3.zero;
            Walk(motion / MoveTime, withGravity: false, 0);
            return collisionFlags;
        }

        /// <summary>Walks at a velocity for this frame, and falls. Returns whether it is on the ground.</summary>
        public bool SimpleMove(Vector3 speed, float jumpSpeed = 0)
        {
            Walk(Vector3.ProjectOnPlane(speed, m_Up), withGravity: true, jumpSpeed);
            return isGrounded;
        }

        /// <summary>Pushes it, if it has a mass. Its transform follows with the next move.</summary>
        public void AddForce(Vector3 force, ForceMode mode = ForceMode.Force)
        {
            if (!IsReady()) return;
            World.ApplyForce(new KeelForce { body = state.body, force = force.ToKeel(), mode = mode.ToKeel() });
        }

        /// <summary>
        /// Crouches or stands up on the spot. Returns false, and changes nothing, if there is no room.
        /// </summary>
        public bool TryResize(float newHeight)
        {
            float scale = Mathf.Abs(transform.lossyScale.y);
            if (!IsReady() || !World.TryResize(character, newHeight * scale)) return false;
            Vector3 rise = Quaternion.Inverse(transform.rotation) * m_Up.normalized * (0.5f * (newHeight - m_Height));
            (center, height) = (m_Center + rise, newHeight);
            return true;
        }

        /// <summary>While the game is paused a move still has its full length.</summary>
        static float MoveTime => Time.deltaTime > 0 ? Time.deltaTime : Time.fixedDeltaTime;

        bool IsReady()
        {
            if (!Attend()) return false;
            simulation.CatchUp();
            Watch();
            return id != ColliderId.None;
        }

        void Walk(Vector3 walk, bool withGravity, float jumpSpeed)
        {
            Set(ref falls, withGravity);
            if (!IsReady()) return;
            var move = new KeelCharacterMove { character = character, velocity = walk.ToKeel(), jumpSpeed = jumpSpeed };
            state = World.Move(move, MoveTime);
            if (state.turn != 0)
                transform.rotation = Quaternion.AngleAxis(state.turn * Mathf.Rad2Deg, m_Up) * transform.rotation;
            ShowState();

            Span<KeelHit> hits = stackalloc KeelHit[MaxHits];
            simulation.messenger.DeliverHits(
                this, hits.Slice(0, Mathf.Min(World.GetHits(character, hits), MaxHits)), walk * MoveTime);
        }

        private protected override void Apply()
        {
            KeelColliderDef collider = Describe();
            bool isNew = character == CharacterId.None;
            KeelCharacterDef def = isNew ? KeelCharacterDef.Default : World.Get(character);
            if (isNew || HasMoved) def.position = (seenFeet = Feet).ToPosition();
            _ = CurrentShape;
            (def.radius, def.height) = Size;
            (def.up, def.skinWidth, def.stepHeight) = (m_Up.ToKeel(), m_SkinWidth, m_StepOffset);
            def.slopeLimit = Mathf.Min(m_SlopeLimit * Mathf.Deg2Rad, 0.5f * Mathf.PI);
            (def.snapDistance, def.mass, def.pushForce, def.gravityScale) =
                (m_SnapDistance, m_Mass, m_PushForce, falls ? 1 : 0);
            def.flags = def.flags.With(KeelCharacterFlags.OverlapRecovery, m_EnableOverlapRecovery)
                .With(KeelCharacterFlags.Immovable, m_Immovable);
            def.density = m_Density;
            if (isNew)
            {
                state = World.GetState(character = World.CreateCharacter(def));
                simulation.messenger.Add(handle = state.collider, this);
                foreach (KeelCollider worn in GetComponentsInChildren<KeelCollider>())
                    if (worn != this) worn.MarkDirty();
            }
            else
            {
                World.Set(character, def);
            }
            Refilter(collider);
            if (simulation.isPlaying && Twin is CapsuleCollider twin) Fit(twin);
        }

        /// <summary>Unity's controller is a collider, so a capsule does that duty for whatever reads Unity's.</summary>
        internal override bool StandsFor(Collider collider) => collider is CapsuleCollider && !collider.isTrigger;

        internal void Fit(CapsuleCollider capsule) =>
            (capsule.center, capsule.radius, capsule.height, capsule.direction) = (m_Center, m_Radius, m_Height, 1);

        internal override void MapHandles(Func<ulong, ulong> map)
        {
            base.MapHandles(map);
            character = (CharacterId)map((ulong)character);
        }

        internal override void AfterLoad()
        {
            base.AfterLoad();
            state = World.GetState(character);
            ShowState();
        }

        void ShowState()
        {
            transform.position += state.position.ToUnity() - Feet;
            seenFeet = Feet;
        }

        private protected override void Release()
        {
            if (character == CharacterId.None) return;
            World.Destroy(character);
            simulation.messenger.Retire(handle);
            (character, handle, state) = (CharacterId.None, ColliderId.None, default);
        }
    }
}
