using UnityEngine;

public class PlayerMover : MonoBehaviour
{
    public float speed = 4, shove = 2;
    public int coins;

    CharacterController controller;
    float fall;

    void Awake()
    {
        controller = GetComponent<CharacterController>();
    }

    void Update()
    {
        fall = controller.isGrounded ? -1 : fall + Physics.gravity.y * Time.deltaTime;
        var walk = new Vector3(Input.GetAxis("Horizontal") * speed, fall, Input.GetAxis("Vertical") * speed);
        controller.Move(walk * Time.deltaTime);
    }

    void OnControllerColliderHit(ControllerColliderHit hit)
    {
        Rigidbody body = hit.collider.attachedRigidbody;
        if (body == null || body.isKinematic) return;
        body.velocity = Vector3.ProjectOnPlane(hit.moveDirection, Vector3.up).normalized * shove;
    }
}
