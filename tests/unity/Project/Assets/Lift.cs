using UnityEngine;

public class Lift : MonoBehaviour
{
    public float speed = 1, top = 3;

    void FixedUpdate()
    {
        if (transform.position.y < top)
            GetComponent<Rigidbody>().MovePosition(transform.position + Vector3.up * speed * Time.deltaTime);
    }
}
