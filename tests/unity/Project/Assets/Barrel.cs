using UnityEngine;

[RequireComponent(typeof(Rigidbody))]
public class Barrel : MonoBehaviour
{
    public float toughness = 20, radius = 4, blast = 5;

    void OnCollisionEnter(Collision collision)
    {
        if (collision.relativeVelocity.magnitude < toughness) return;
        foreach (Collider near in Physics.OverlapSphere(transform.position, radius))
        {
            Rigidbody body = near.attachedRigidbody;
            if (body != null) body.AddForce(Vector3.up * blast, ForceMode.VelocityChange);
        }
        Destroy(gameObject);
    }
}
