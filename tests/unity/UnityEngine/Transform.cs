using System.Collections.Generic;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    /// <summary>
    /// Its world matrix is the product of those above it, so a turned child of a stretched parent is skewed.
    /// </summary>
    public class Transform : Component
    {
        internal readonly List<Transform> children = new List<Transform>();
        Transform above;

        public Vector3 localPosition { get; set; }
        public Quaternion localRotation { get; set; } = Quaternion.identity;
        public Vector3 localScale { get; set; } = Vector3.one;
        public Transform parent { get => above; set => SetParent(value, true); }
        public Transform root => above is null ? this : above.root;
        public int childCount => Alive(children).Count;
        public Vector3 right => rotation * Vector3.right;
        public Vector3 up => rotation * Vector3.up;
        public Vector3 forward => rotation * Vector3.forward;

        public Vector3 position
        {
            get => Alive(above) is null ? localPosition : above.TransformPoint(localPosition);
            set => localPosition = Alive(above) is null ? value : above.InverseTransformPoint(value);
        }

        public Quaternion rotation
        {
            get
            {
                Quaternion turn = Alive(localRotation);
                for (Transform link = above; !(link is null); link = link.above)
                    turn = link.localRotation * link.Mirrored(turn);
                return turn;
            }
            set => localRotation = (above is null ? value : above.Within(value)).normalized;
        }

        /// <summary>The diagonal of the world matrix, once its rotation has been taken out.</summary>
        public Vector3 lossyScale
        {
            get
            {
                if (Alive(above) is null) return localScale;
                Quaternion turn = rotation;
                float Along(Vector3 axis) => Vector3.Dot(turn * axis, TransformVector(axis));
                return new Vector3(Along(Vector3.right), Along(Vector3.up), Along(Vector3.forward));
            }
        }

        /// <summary>A child's rotation as it looks through the signs of this scale.</summary>
        Quaternion Mirrored(Quaternion q)
        {
            var (x, y, z) = (Mathf.Sign(localScale.x), Mathf.Sign(localScale.y), Mathf.Sign(localScale.z));
            return new Quaternion(y * z * q.x, x * z * q.y, x * y * q.z, q.w);
        }

        Quaternion Within(Quaternion world) =>
            Mirrored(Quaternion.Inverse(localRotation) * (above is null ? world : above.Within(world)));

        public Transform GetChild(int index) => children[index];
        public bool IsChildOf(Transform parent) => this == parent || !(above is null) && above.IsChildOf(parent);

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) =>
            (this.position, this.rotation) = (position, rotation);

        public Vector3 TransformPoint(Vector3 point) => position + TransformVector(point);

        public Vector3 TransformVector(Vector3 vector)
        {
            vector = localRotation * Vector3.Scale(localScale, vector);
            return Alive(above) is null ? vector : above.TransformVector(vector);
        }

        public Vector3 InverseTransformPoint(Vector3 point)
        {
            Vector3 turned = Quaternion.Inverse(localRotation)
                * ((above is null ? point : above.InverseTransformPoint(point)) - localPosition);
            return new Vector3(turned.x / localScale.x, turned.y / localScale.y, turned.z / localScale.z);
        }

        public void SetParent(Transform parent, bool worldPositionStays)
        {
            if (parent == above) return;
            var (oldPosition, oldRotation, oldParent) = (position, rotation, above);
            SceneData home = root.owner.home;
            Link(parent);
            if (parent is null) owner.MoveTo(home);
            if (worldPositionStays) SetPositionAndRotation(oldPosition, oldRotation);
            foreach (MonoBehaviour script in owner.Scripts())
            {
                script.FollowState();
                script.SendIfActive("OnTransformParentChanged");
            }
            oldParent?.ChildrenChanged();
            parent?.ChildrenChanged();
        }

        internal void Link(Transform parent)
        {
            above?.children.Remove(this);
            (above = parent)?.children.Add(this);
            owner.MoveTo(null);
        }

        /// <summary>Only the parent itself is told.</summary>
        internal void ChildrenChanged()
        {
            foreach (MonoBehaviour script in GetComponents<MonoBehaviour>())
                script.SendIfActive("OnTransformChildrenChanged");
        }
    }
}
