using UnityEngine;

public class Coin : MonoBehaviour
{
    void Update()
    {
        transform.rotation = Quaternion.Euler(0, 90 * Time.deltaTime, 0) * transform.rotation;
    }

    void OnTriggerEnter(Collider other)
    {
        if (!other.CompareTag("Player")) return;
        other.GetComponent<PlayerMover>().coins++;
        Destroy(gameObject);
    }
}
