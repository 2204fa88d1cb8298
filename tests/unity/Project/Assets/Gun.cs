using UnityEngine;

public class Gun : MonoBehaviour
{
    public Rigidbody bullet;
    public Collider owner;
    public Collider aimedAt;
    public float muzzleSpeed = 60;

    void Update()
    {
        aimedAt = Physics.Raycast(transform.position, transform.forward, out RaycastHit hit, 100) ? hit.collider : null;
        if (!Input.GetButtonDown("Fire1")) return;
        Rigidbody shot = Instantiate(bullet, transform.position, transform.rotation);
        Physics.IgnoreCollision(shot.GetComponent<Collider>(), owner);
        shot.AddForce(transform.forward * muzzleSpeed, ForceMode.VelocityChange);
    }
}
