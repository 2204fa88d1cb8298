using System;
using System.Reflection;
using Keel.Samples;
using Keel.Unity;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.StandIn;
using UnityEngine;
using UnityEngine.StandIn;

/// <summary>Builds and plays the character sample, on a level of Unity's own colliders.</summary>
static class Game
{
    static T Place<T>(float y, float z) where T : Component
    {
        var made = new GameObject();
        made.transform.position = new Vector3(0, y, z);
        return made.AddComponent<T>();
    }

    static string RefusalOf(BuildTarget target)
    {
        try
        {
            Desk.Build(target);
            return null;
        }
        catch (BuildFailedException refusal)
        {
            return refusal.Message;
        }
    }

    static int Main()
    {
        Player.Project = "project";
        Desk.Open(Assembly.Load("Keel.Editor"));
        Place<BoxCollider>(-0.5f, 0).size = new Vector3(100, 1, 100);
        Place<BoxCollider>(1, 6).size = new Vector3(9, 2, 1);
        var (hero, crate) =
            (Place<ThirdPersonCharacter>(1.08f, 0), Place<BoxCollider>(5, -5).gameObject.AddComponent<Rigidbody>());
        Transform dropped = crate.transform;
        Desk.Choose("Tools/Keel/Convert Scene or Prefab");
        (string linux, string web) = (RefusalOf(BuildTarget.StandaloneLinux64), RefusalOf(BuildTarget.WebGL));

        Player.Play(typeof(KeelPhysics).Assembly);
        Player.Controls["Vertical"] = 1;
        Player.Run(2);
        Console.WriteLine(
            $"{web}\nThe character stops at {hero.transform.position}, and the crate at {dropped.position}.");
        Player.Errors.ForEach(Console.WriteLine);
        // The wall's face, less the radius and the skin.
        bool isRight = Vector3.Distance(hero.transform.position, new Vector3(0, 1.08f, 5.5f - 0.58f)) < 0.01f
            && Mathf.Abs(dropped.position.y - 0.5f) < 0.01f && linux is null && web.Contains("WebGL");
        return isRight && Player.Errors.Count == 0 ? 0 : 1;
    }
}
