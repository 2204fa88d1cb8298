using System.Collections.Generic;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Keel.Unity
{
    /// <summary>
    /// Gives each of Unity's colliders a <see cref="ColliderMirror"/>. Unity does not announce a new collider, so this
    /// follows the hierarchy: a scene's count of roots shows a new root, and a <see cref="Lookout"/> on each object
    /// shows the rest.
    /// </summary>
    sealed class Scenery
    {
        public readonly UnityMaterials materials = new UnityMaterials();
        public readonly List<ColliderMirror> handedOut = new List<ColliderMirror>();

        readonly bool isPlaying;
        readonly List<(Scene scene, int roots)> scenes = new List<(Scene, int)>();
        /// <summary>
        /// Objects to inspect now, and once more before the step, when their scripts have set them up.
        /// </summary>
        readonly List<Lookout> due = new List<Lookout>(), fresh = new List<Lookout>();
        readonly List<Transform> grown = new List<Transform>();
        readonly List<GameObject> roots = new List<GameObject>();
        readonly List<Component> components = new List<Component>(), others = new List<Component>();
        Scene lasting;
        bool mirrors = true, isAllDue, isStarted, isStopped, areRootsDue, areRootsFresh;

        public Scenery(bool isPlaying, bool isStopped) => (this.isPlaying, this.isStopped) = (isPlaying, isStopped);

        bool IsRunning => isStarted && !isStopped;

        /// <summary>A project that uses only Keel's water never asks, and so pays nothing.</summary>
        public void Want()
        {
            if (isStarted || isStopped) return;
            isStarted = true;
            TerrainCallbacks.heightmapChanged += OnHeightsChanged;
            TerrainCallbacks.textureChanged += OnTextureChanged;
            if (!isPlaying) return;
            // Unity does not list this scene.
            var probe = new GameObject("Keel") { hideFlags = HideFlags.HideInHierarchy };
            Object.DontDestroyOnLoad(probe);
            lasting = probe.scene;
            Object.Destroy(probe);
        }

        public void SetMirroring(bool value) => (isAllDue, mirrors) = (isAllDue || value != mirrors, value);

        public void Stop()
        {
            isStopped = true;
            TerrainCallbacks.heightmapChanged -= OnHeightsChanged;
            TerrainCallbacks.textureChanged -= OnTextureChanged;
        }

        void OnHeightsChanged(Terrain terrain, RectInt region, bool synched)
        {
            foreach (KeelCollider collider in terrain.GetComponents<KeelCollider>()) collider.Reread();
        }

        void OnTextureChanged(Terrain terrain, string texture, RectInt region, bool synched)
        {
            if (texture == TerrainData.HolesTextureName) OnHeightsChanged(terrain, region, synched);
        }

        public void Notice(Lookout lookout)
        {
            if (!IsRunning || !mirrors || lookout.isDue) return;
            lookout.isDue = true;
            due.Add(lookout);
        }

        public void NoticeChildrenOf(Transform parent)
        {
            if (IsRunning && mirrors && (grown.Count == 0 || !ReferenceEquals(grown[grown.Count - 1], parent)))
                grown.Add(parent);
        }

        /// <summary>A new root may take its place, and leave the count as it was.</summary>
        public void NoticeLostRoot() => areRootsDue = areRootsFresh = true;

        public void Update()
        {
            if (!IsRunning || !isPlaying) return;
            if (isAllDue) InspectAll();
            isAllDue = false;
            if (!mirrors) return;
            if (CountRoots() | areRootsDue)
            {
                areRootsDue = false;
                foreach (var (scene, _) in scenes)
                {
                    scene.GetRootGameObjects(roots);
                    foreach (GameObject root in roots) InspectIfNew(root.transform);
                }
            }
            for (int i = 0; i < grown.Count; i++)
            for (int child = 0; grown[i] != null && child < grown[i].childCount; child++)
                InspectIfNew(grown[i].GetChild(child));
            for (int i = 0; i < due.Count; i++)
                if (due[i] != null && due[i].isDue) Inspect(due[i].transform);
            grown.Clear();
            due.Clear();
        }

        public void WatchHandedOut()
        {
            foreach (ColliderMirror mirror in handedOut) mirror.TakeBack();
            handedOut.Clear();
        }

        public void LookAgain()
        {
            int count = fresh.Count;
            for (int i = 0; i < count; i++)
                if (fresh[i] != null) Notice(fresh[i]);
            (areRootsDue, areRootsFresh) = (areRootsDue || areRootsFresh, false);
            Update();
            for (int i = 0; i < count; i++) fresh[i].isFresh = false;
            fresh.RemoveRange(0, count);
        }

        /// <summary>Says whether any scene, or any count of roots, has changed.</summary>
        bool CountRoots()
        {
            int listed = SceneManager.sceneCount, count = listed + (lasting.IsValid() ? 1 : 0);
            bool hasChanged = count != scenes.Count;
            if (hasChanged) scenes.Clear();
            for (int i = 0; i < count; i++)
            {
                Scene scene = i < listed ? SceneManager.GetSceneAt(i) : lasting;
                int rootCount = scene.rootCount;
                if (i == scenes.Count) scenes.Add(default);
                hasChanged |= scenes[i].scene != scene || scenes[i].roots != rootCount;
                scenes[i] = (scene, rootCount);
            }
            return hasChanged;
        }

        public List<GameObject> Roots()
        {
            CountRoots();
            var all = new List<GameObject>();
            foreach (var (scene, _) in scenes)
                if (isPlaying || scene.isLoaded) all.AddRange(scene.GetRootGameObjects());
            return all;
        }

        public void InspectAll()
        {
            foreach (GameObject root in Roots()) Inspect(root.transform);
        }

        void InspectIfNew(Transform place)
        {
            if (!place.TryGetComponent(out Lookout lookout) || lookout.seenBy != this) Inspect(place);
        }

        /// <summary>Brings the mirrors on and below an object up to date.</summary>
        public void Inspect(Transform top)
        {
            Want();
            if (!IsRunning) return;
            bool mayMove = false;
            for (Transform link = top.parent; link != null && !mayMove; link = link.parent)
            {
                link.GetComponents(others);
                mayMove = others.Exists(component => CanMove(component));
            }
            if (PostLookout(top) is Lookout lookout && !lookout.isFresh)
            {
                lookout.isFresh = true;
                fresh.Add(lookout);
            }
            Inspect(top, mayMove);
        }

        void Inspect(Transform place, bool mayMove)
        {
            Lookout lookout = PostLookout(place);
            if (!place.gameObject.activeInHierarchy) return;
            place.GetComponents(components);
            mayMove |= components.Exists(component => CanMove(component));
            foreach (Component component in components)
            {
                if (!isPlaying) (component as KeelComponent)?.Enter();
                if (mirrors && component is Collider collider
                    && UnityShape.IsKnown(collider) && StandingFor(collider) is null)
                    ColliderMirror.Add(collider);
            }
            place.GetComponents(components);
            foreach (Component component in components)
                if (component is ColliderMirror mirror)
                    mirror.Inspect(
                        isWanted: mirrors && mirror.Source != null && StandingFor(mirror.Source) is ColliderMirror,
                        isScenery: !mayMove || lookout != null && lookout.IsStatic);
            for (int child = 0; child < place.childCount; child++) Inspect(place.GetChild(child), mayMove);
        }

        /// <summary>A collider that a script has only just added is mirrored here.</summary>
        public KeelCollider Find(Collider collider)
        {
            KeelCollider found = StandingFor(collider);
            if (found is null) Inspect(collider.transform);
            found ??= StandingFor(collider);
            if (found?.simulation != null) (found as ColliderMirror)?.Watch();
            return found;
        }

        KeelCollider StandingFor(Collider collider)
        {
            KeelCollider found = null;
            collider.GetComponents(others);
            foreach (Component component in others)
                if (component is KeelCollider own && own.StandsFor(collider)
                    && (found is null || found is ColliderMirror)) found = own;
            return found;
        }

        Lookout PostLookout(Transform place)
        {
            if (!isPlaying || !mirrors) return null;
            Lookout lookout = Lookout.On(place.gameObject);
            if (lookout != null) (lookout.seenBy, lookout.isDue, lookout.isRoot) = (this, false, place.parent is null);
            return lookout;
        }

        /// <summary>Scripts, animators, agents and Keel's bodies are all behaviours.</summary>
        static bool CanMove(Component component) =>
            component is Rigidbody || component is CharacterController || component is Lookout { IsReferredTo: true }
            || component is Behaviour && !(component is Lookout || component is KeelShapeCollider);
    }
}
