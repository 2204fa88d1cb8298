using System;
using static Keel.Interop;
using static Keel.Native;

namespace Keel
{
    /// <summary>Records a world, and saves the replay as a web page.</summary>
    public sealed unsafe class Recorder : Resource
    {
        public Recorder() : this(KeelRecorderDef.Default) { }

        public Recorder(KeelRecorderDef def) : base((ulong)Create(def)) { }

        public RecorderId Id => (RecorderId)Handle;

        static RecorderId Create(KeelRecorderDef def)
        {
            RecorderId id;
            Interop.Check(keel_recorder_create(&def, &id));
            return id;
        }

        private protected override KeelStatus Destroy(ulong handle) => keel_recorder_destroy((RecorderId)handle);

        /// <summary>Adds a frame that shows the world as it is now.</summary>
        public void Record(World world)
        {
            Check(keel_recorder_record(Id, world.Id));
            GC.KeepAlive(world);
        }

        public void NameBody(BodyId body, string name)
        {
            fixed (byte* text = Utf8(name)) Check(keel_recorder_name_body(Id, body, text));
        }

        public void Save(string path)
        {
            fixed (byte* text = Utf8(path)) Check(keel_recorder_save(Id, text));
        }
    }
}
