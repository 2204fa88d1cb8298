using UnityEngine;

public class Gate : MonoBehaviour
{
    public HingeJoint hinge;

    public bool IsOpen => hinge.angle > 80;

    void OnTriggerEnter(Collider other)
    {
        if (!other.CompareTag("Player")) return;
        JointSpring spring = hinge.spring;
        spring.targetPosition = 90;
        hinge.spring = spring;
    }
}
