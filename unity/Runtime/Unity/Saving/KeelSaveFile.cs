using System.IO;
using UnityEngine;

namespace Keel.Unity
{
    /// <summary>
    /// Saves the whole world, with its contacts and sleep, and loads it into the same scenes in this run or a later
    /// one.
    /// </summary>
    [AddComponentMenu("Keel/Save File")]
    public sealed class KeelSaveFile : MonoBehaviour
    {
        [Tooltip("Within Application.persistentDataPath.")]
        [SerializeField] string m_FileName = "physics.keel";

        public string fileName { get => m_FileName; set => m_FileName = value; }
        public string path => Path.Combine(Application.persistentDataPath, m_FileName);

        /// <summary>For a save file of your own.</summary>
        public static byte[] ToBytes() => SavedScene.Write(Simulation.Current);

        /// <exception cref="KeelException">They are damaged, or name an object that is not there. Nothing has
        /// moved.</exception>
        public static void FromBytes(byte[] bytes) =>
            SavedScene.Read(Simulation.Current, Interop.NotNull(bytes, nameof(bytes)));

        /// <summary>An earlier file is replaced only once the new one is whole.</summary>
        public void Save()
        {
            string draft = path + ".new";
            File.WriteAllBytes(draft, ToBytes());
            if (File.Exists(path)) File.Replace(draft, path, null);
            else File.Move(draft, path);
        }

        public void Load() => FromBytes(File.ReadAllBytes(path));
    }
}
