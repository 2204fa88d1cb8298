using System.Linq;
using Keel.Unity;
using UnityEngine;
using UnityEngine.StandIn;
using static Keel.Tests.Expect;
using static Keel.Tests.Scene;

namespace Keel.Tests
{
    static class QueryTests
    {
        public static void EachCastTravelsItsDistance()
        {
            KeelBoxCollider wall = Box(V(5.5f, 0, 0), V(1, 10, 10));
            Vector3 along = V(7, 0, 0);
            True(KeelPhysics.Raycast(Vector3.zero, along, out KeelRaycastHit hit));
            True(hit.collider == wall && hit.transform == wall.transform && hit.rigidbody is null
                && hit.triangleIndex == -1);
            Near(V(hit.distance, hit.point.x, hit.normal.x), V(5, 5, -1), 1e-4);
            True(KeelPhysics.SphereCast(new Ray(Vector3.zero, along), 0.5f, out hit));
            Near(hit.distance, 4.5, 1e-4);
            True(KeelPhysics.CapsuleCast(V(-1, 1, 0), V(1, 0, 0), 0.5f, along, out hit));
            Near(hit.distance, 3.5, 1e-4);
            True(KeelPhysics.BoxCast(Vector3.zero, V(1, 2, 3), along, out hit));
            Near(hit.distance, 4, 1e-4);
            True(KeelPhysics.BoxCast(Vector3.zero, V(1, 2, 3), along, out hit, Quaternion.Euler(0, 90, 0), 2.1f));
            Near(hit.distance, 2, 1e-4);
            True(KeelPhysics.Linecast(Vector3.zero, V(5.1f, 0, 0))
                && !KeelPhysics.Linecast(Vector3.zero, V(4.9f, 0, 0)));
            True(wall.Raycast(new Ray(Vector3.zero, along), out hit, 6)
                && !wall.Raycast(new Ray(V(5.5f, 0, 0), along), out _, 6));
            Equal(hit.collider, wall);
        }

        public static void ACastThatGoesNowhereMisses()
        {
            Floor();
            True(!KeelPhysics.Raycast(Vector3.up, Vector3.zero) && !KeelPhysics.Raycast(Vector3.up, Vector3.down, -1));
            True(!KeelPhysics.Linecast(Vector3.up, Vector3.up, out _));
            Equal(KeelPhysics.SphereCastAll(Vector3.zero, 1, Vector3.zero).Length, 0);
            Equal(KeelPhysics.RaycastNonAlloc(Vector3.up, Vector3.down,
                null) + KeelPhysics.OverlapSphereNonAlloc(Vector3.zero, 1, null), 0);
            True(Refused(() => KeelPhysics.Raycast(V(float.NaN, 0, 0), Vector3.down)).Message.Contains("NaN"));
        }

        public static void StartOverlapsAreTreatedAsUnityTreatsThem()
        {
            KeelBoxCollider own = Box(V(0, -0.3f, 0), Vector3.one), other = Box(V(5, 0, 0), Vector3.one);
            True(KeelPhysics.Raycast(Vector3.zero, Vector3.right, out KeelRaycastHit hit) && hit.collider == other);
            True(KeelPhysics.SphereCast(Vector3.zero, 0.1f, Vector3.right, out hit) && hit.collider == other);
            True(!KeelPhysics.BoxCast(Vector3.zero, Vector3.one, Vector3.left)
                && !KeelPhysics.Raycast(Vector3.zero, Vector3.up));
            Equal(KeelPhysics.RaycastAll(Vector3.zero, Vector3.right).Length, 1);

            KeelRaycastHit[] all = KeelPhysics.SphereCastAll(Vector3.zero, 0.1f, V(3, 0, 0));
            True(all.Length == 2 && all[0].collider == own && all[0].startsInside && !all[1].startsInside);
            Equal((all[0].distance, all[0].point, all[0].normal), (0f, Vector3.zero, Vector3.left));
            Near(all[0].wayOut, V(0, 0.3f, 0), 1e-4);
            True(KeelPhysics.Query(KeelQuery.Ray(default, Vector3.right.ToKeel()), out hit) && hit.collider == own);
        }

        public static void ALedgeHasAFlatFaceNormal()
        {
            Box(V(-1, -1, 0), 2 * Vector3.one);
            True(KeelPhysics.SphereCast(V(0.3f, 2, 0), 0.5f, Vector3.down, out KeelRaycastHit hit));
            Near(hit.normal, V(0.6f, 0.8f, 0), 1e-3);
            Near(hit.faceNormal, Vector3.up, 1e-5);
        }

        public static void ListsAreSortedAndAShortBufferKeepsTheNearest()
        {
            for (int i = 0; i < 40; i++) Box(V(2 + 2 * (i * 7 % 40), 0, 0), Vector3.one);
            KeelRaycastHit[] all = KeelPhysics.RaycastAll(new Ray(Vector3.zero, Vector3.right)),
                few = new KeelRaycastHit[3];
            Equal(all.Length, 40);
            for (int i = 0; i < 40; i++) Near(all[i].distance, 1.5 + 2 * i, 1e-4);
            Equal(KeelPhysics.CapsuleCastNonAlloc(Vector3.down, Vector3.up, 0.5f, Vector3.right, few), 3);
            Near(V(few[0].distance, few[1].distance, few[2].distance), V(1, 3, 5), 1e-4);
            Equal(KeelPhysics.OverlapCapsule(V(2, 0, 0), V(10, 0, 0), 0.1f).Length, 5);
            Equal(KeelPhysics.OverlapBox(V(6, 0, 0), V(0.1f, 0.1f, 2), Quaternion.Euler(0, 90, 0)).Length, 3);
            Equal(KeelPhysics.OverlapSphereNonAlloc(Vector3.zero, 100, new KeelCollider[4]), 4);
        }

        public static void OnlyOverlapsSeeTheIgnoreRaycastLayerByDefault()
        {
            Box(Vector3.zero, Vector3.one).gameObject.layer = 2;
            True(!KeelPhysics.Raycast(Vector3.up, Vector3.down)
                && KeelPhysics.Raycast(Vector3.up, Vector3.down, 9, 1 << 2));
            True(!KeelPhysics.CheckBox(Vector3.zero, Vector3.one)
                && KeelPhysics.CheckCapsule(Vector3.zero, Vector3.zero, 1, KeelPhysics.AllLayers));
            Equal(KeelPhysics.OverlapSphere(Vector3.zero, 0.1f).Length, 1);
        }

        public static void TriggersAreHitAsTheSettingAndTheArgumentSay()
        {
            Box(Vector3.zero, Vector3.one).isTrigger = true;
            bool Hits(QueryTriggerInteraction triggers) =>
                KeelPhysics.Raycast(Vector3.up, Vector3.down, 9, ~0, triggers);
            True(Hits(QueryTriggerInteraction.UseGlobal) && !Hits(QueryTriggerInteraction.Ignore));
            KeelPhysics.queriesHitTriggers = false;
            True(!Hits(QueryTriggerInteraction.UseGlobal) && Hits(QueryTriggerInteraction.Collide));
        }

        public static void PenetrationAndClosestPointsUseThePosesGiven()
        {
            var (ball, quad, level) =
                (Place<KeelSphereCollider>(V(50, 0, 0)), Place<KeelMeshCollider>(V(60, 0, 0)), Quaternion.identity);
            quad.sharedMesh = Quad();
            True(KeelPhysics.ComputePenetration(ball, V(0, 0.4f, 0), level, quad, Vector3.zero, level,
                out Vector3 direction, out float depth));
            Near(direction * depth, V(0, 0.1f, 0), 1e-4);
            True(KeelPhysics.ComputePenetration(quad, Vector3.zero, level, ball, V(0, 0.4f, 0), level, out direction,
                out depth));
            Near(direction * depth, V(0, -0.1f, 0), 1e-4);
            True(!KeelPhysics.ComputePenetration(ball, Vector3.up, level, quad, Vector3.zero, level, out _, out _));
            Near(KeelPhysics.ClosestPoint(V(3, 4, 0), ball, Vector3.zero, level), V(0.3f, 0.4f, 0), 1e-5);
            Equal(ball.ClosestPoint(V(50.1f, 0, 0)), V(50.1f, 0, 0));
            Near(ball.ClosestPointOnBounds(V(60, 9, 0)), V(50.5f, 0.5f, 0), 1e-5);
        }
    }
}
