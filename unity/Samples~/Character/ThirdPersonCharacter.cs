using Keel.Unity;
using UnityEngine;

namespace Keel.Samples
{
    /// <summary>Put this on a capsule over a floor, and give it the camera as its view.</summary>
    [RequireComponent(typeof(KeelCharacterController))]
    public class ThirdPersonCharacter : MonoBehaviour
    {
        const float CameraRadius = 0.25f;

        public Transform view;
        public Vector3 viewOffset = new Vector3(0, 1.5f, -5);
        public float speed = 5, jumpSpeed = 5, standingHeight = 2, crouchedHeight = 1.2f;

        KeelCharacterController controller;
        bool wantsToCrouch;
        float yaw;

        void Awake()
        {
            controller = GetComponent<KeelCharacterController>();
            (controller.snapDistance, controller.mass, controller.pushForce) = (0.3f, 80, 500);
        }

        void Update()
        {
            yaw += 3 * Input.GetAxis("Mouse X");
            wantsToCrouch ^= Input.GetButtonDown("Fire3");
            // Under a low ceiling this is refused, and tried again in the next frame.
            float height = wantsToCrouch ? crouchedHeight : standingHeight;
            if (controller.height != height) controller.TryResize(height);

            var stick = new Vector3(Input.GetAxis("Horizontal"), 0, Input.GetAxis("Vertical"));
            Vector3 walk = Quaternion.Euler(0, yaw, 0) * Vector3.ClampMagnitude(stick, 1) * speed;
            if (walk != Vector3.zero) transform.rotation = Quaternion.LookRotation(walk);
            bool jumps = Input.GetButtonDown("Jump") && controller.isGrounded;
            controller.SimpleMove(walk, jumps ? jumpSpeed : 0);
        }

        void LateUpdate()
        {
            if (view == null) return;
            // The cast starts inside the character's own capsule, and so passes over it.
            Vector3 pivot = transform.TransformPoint(controller.center),
                boom = Quaternion.Euler(0, yaw, 0) * viewOffset;
            bool isBlocked = KeelPhysics.SphereCast(
                pivot, CameraRadius, boom, out KeelRaycastHit hit, boom.magnitude, KeelPhysics.DefaultRaycastLayers,
                    QueryTriggerInteraction.Ignore);
            view.SetPositionAndRotation(
                pivot + (isBlocked ? boom.normalized * hit.distance : boom), Quaternion.LookRotation(-boom));
        }
    }
}
