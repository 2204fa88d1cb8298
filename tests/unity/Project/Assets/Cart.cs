using UnityEngine;

public class Cart : MonoBehaviour
{
    public WheelCollider[] wheels;
    public Transform frontTyre;
    public float torque = 150;

    void FixedUpdate()
    {
        foreach (WheelCollider wheel in wheels) wheel.motorTorque = torque;
        wheels[0].GetWorldPose(out Vector3 position, out Quaternion rotation);
        frontTyre.SetPositionAndRotation(position, rotation);
    }
}
